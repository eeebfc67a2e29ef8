#pragma once

#include "app/base/diagnostic.h"
#include "app/shapes/modules.h"

namespace phantomscope::app {

/// As `addModule`, for any scene. Shapes that add are restated as replacing, and a ring of materials switches a tube on
/// if there is no spectrum. `note` is told of either. Throws InputError if restating would change the phantom.
std::size_t addModuleTo(Scene& scene, Module module, double nearZMm, const NoteHandler& note);

}  // namespace phantomscope::app
