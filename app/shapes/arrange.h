// Lining shapes up. A whole group among them moves as one.
#pragma once

#include "app/scene/shape_edit.h"

namespace phantomscope::app {

enum class Edge : std::uint8_t { Lowest, Middle, Highest };

/// Along that axis, to the lowest or the highest of their edges, or to the middle between those.
ShapeEdit aligning(const Shapes& shapes, const Indices& chosen, int axis, Edge edge);
/// Puts their middles at equal steps between the outermost two.
ShapeEdit distributing(const Shapes& shapes, const Indices& chosen, int axis);

}  // namespace phantomscope::app
