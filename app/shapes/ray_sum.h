// One ray's line integral, taken apart.
#pragma once

#include <functional>
#include <vector>

#include "app/scene/detector_rays.h"

namespace phantomscope::app {

struct RaySum {
    /// Under `replace`, a chord is only the part that no later shape covers.
    struct Term {
        std::size_t shape;
        double chordMm;
        double density;
        double enterMm;  ///< Where the ray first meets the shape, from its start.
    };

    /// Distances run from the ray's start.
    struct Stretch {
        double fromMm, toMm;
        double density;
    };

    std::vector<Term> terms;         ///< In the order of the list of shapes.
    std::vector<Stretch> stretches;  ///< End to end, from the first surface to the last.
    double total = 0;
};

/// Over the shapes that are switched on, and that `counts` if it is given.
RaySum sumAlong(const Phantom& phantom, const Ray& ray, const std::function<bool(std::size_t)>& counts = {});

}  // namespace phantomscope::app
