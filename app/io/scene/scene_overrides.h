#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/base/diagnostic.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Applies each PATH=VALUE of --set in order, and then checks the result as a scene file is checked, so that two
/// fields that depend on each other can change together. Throws an InputError that starts with `subject`.
Scene withOverrides(Scene scene, std::span<const std::string> overrides, const Diagnostic& subject = Option::Set);

/// The beam that the overrides ask for, if any does.
std::optional<Beam> beamSetBy(std::span<const std::string> overrides);

/// Throws an InputError for an override that has no effect on the scene `after` them all, or that a later one undoes.
void refuseIdleOverrides(const Scene& before, const Scene& after, std::span<const std::string> overrides);

/// Throws an InputError if the overrides, without naming it, reset a field that a geometry file changed in `ofScene`.
void refuseLossOfGeometry(const Scanner& ofScene, const Scene& withGeometry, const Scene& after,
                          std::span<const std::string> overrides);

}  // namespace phantomscope::app
