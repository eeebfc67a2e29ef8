// Shapes as text for the clipboard.
#pragma once

#include <string>
#include <string_view>

#include "app/scene/shape_edit.h"

namespace phantomscope::app {

/// A whole scene file that holds only these shapes.
std::string shapesToText(const Scene& scene, const Indices& shapes);

/// The shapes of a scene file, of a list of shapes, or of one shape's object, and the materials that a phantom with
/// these has after taking them in. One whose name is taken by another is renamed. Throws InputError.
Phantom shapesFromText(std::string_view text, const Mixtures& known = {});

}  // namespace phantomscope::app
