#pragma once

#include <cstdint>

#include "app/scene/scene.h"

namespace phantomscope::app {

struct RandomFill {
    int count = 0;
    double leastRadiusMm = 0;
    double greatestRadiusMm = 0;
    std::uint64_t seed = 1;
};

/// Copies of `ball` with random centres and radii. They lie wholly inside `container`, and overlap neither each other
/// nor any of `others` that is switched on, except those that surround the container: the ones that hold its centre
/// and are no smaller. A seed always gives the same spheres. Throws InputError if they do not fit.
Shapes randomFill(const Shape& ball, const Shape& container, const Shapes& others, const RandomFill& fill);

}  // namespace phantomscope::app
