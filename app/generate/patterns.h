// Ways to make many shapes from one. Each copy's name is the original's with a number.
#pragma once

#include <cstdint>
#include <vector>

#include "app/scene/scene.h"

namespace phantomscope::app {

using Shapes = std::vector<Shape>;

/// `count` copies, the first where the shape is, each `stepMm` on from the last.
Shapes row(const Shape& shape, int count, const Triple& stepMm);

/// `count` copies at equal steps about the z axis. Their centres turn, and their rotations do not.
Shapes ring(const Shape& shape, int count);

/// Spheres inside an upright cylinder about the origin.
struct RandomFill {
    int count = 0;
    double cylinderRadiusMm = 0;
    double cylinderHalfHeightMm = 0;
    double leastRadiusMm = 0;
    double greatestRadiusMm = 0;
    std::uint64_t seed = 1;
};

/// Copies of `shape` with random centres and radii, whose spheres do not overlap. A seed always gives the same ones.
/// Throws InputError if they do not fit.
Shapes randomFill(const Shape& shape, const RandomFill& fill);

}  // namespace phantomscope::app
