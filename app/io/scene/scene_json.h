// The scene format. docs/scene-file.md describes it.
#pragma once

#include <string>

#include "app/io/scene/json_text.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// Throws an InputError with the path of the fault.
Scene sceneFromJson(const Json& document);

/// Every field, with numbers that read back exactly and one shape to a line.
std::string sceneToText(const Scene& scene);

/// The default of the field at this path, if that text leaves it out while it has it. Otherwise null.
Json unsavedDefaultAt(std::string_view path);

}  // namespace phantomscope::app
