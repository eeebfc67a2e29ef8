// The materials that every scene knows.
#pragma once

#include "app/physics/materials.h"

namespace phantomscope::app {

/// Those with a short name, then xraylib's NIST compounds, then the elements.
std::span<const Material> builtInMaterials();
std::span<const Material> shortNamedMaterials();
/// The names of them all, and their other spellings.
std::span<const std::string_view> builtInNames();
/// One of those, or a formula.
std::optional<Material> builtInMaterial(std::string_view name);

}  // namespace phantomscope::app
