// Shapes as text for the clipboard.
#pragma once

#include <string>
#include <string_view>

#include "app/scene/shape_edit.h"

namespace phantomscope::app {

/// A whole scene file that holds only these shapes.
std::string shapesToText(const Scene& scene, const Indices& shapes);

/// The shapes of a scene file, of a list of shapes, or of one shape's object. Throws InputError.
Shapes shapesFromText(std::string_view text);

}  // namespace phantomscope::app
