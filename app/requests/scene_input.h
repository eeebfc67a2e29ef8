// From a request to its scene.
#pragma once

#include "app/requests/request.h"

namespace phantomscope::app {

/// SCENE with its geometry and overrides. The notes name each flag that has no effect on SCENE and is none of the
/// rules of the file to be `written`.
ImportedScene openScene(const Request& request, const PhantomRules& written = {});
Scene sceneOf(const Request& request);

}  // namespace phantomscope::app
