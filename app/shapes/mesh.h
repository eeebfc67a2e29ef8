#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

/// A closed surface. Each triangle runs anticlockwise seen from outside.
struct Mesh {
    std::vector<gpu::Vec3> pointsMm;
    std::vector<std::array<int, 3>> triangles;
};

/// The shape at rest, with its clip planes. A circle has 96 sides. It is empty if the planes leave nothing.
Mesh meshOf(const Shape& shape);

}  // namespace phantomscope::app
