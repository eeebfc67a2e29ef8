// Reads the scene that a request names, and applies its geometry and overrides.
#pragma once

#include "app/commands/request.h"

namespace phantomscope::app {

/// SCENE with its geometry and overrides. Throws an InputError for a flag that has no effect on SCENE, unless it is
/// one of the rules of the file to be `written`.
ImportedScene openScene(const Request& request, const PhantomRules& written = {});
Scene sceneOf(const Request& request);
/// For a step that takes a stack on trust: a geometry file whose row order the scene cannot keep is refused.
Scene sceneBehindStack(const Request& request);

}  // namespace phantomscope::app
