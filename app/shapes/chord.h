#pragma once

#include "app/scene/detector_rays.h"

namespace phantomscope::app {

/// The part of a ray that lies in a solid, as distances from the ray's start.
struct Chord {
    double enterMm = 0;
    double leaveMm = 0;
    double lengthMm = 0;  ///< 0 if the ray misses. For a small, distant solid it is more exact than leave - enter.
};

/// A ray that lies in a flat face counts as inside. `planes` is the model's whole list.
Chord chordOf(const gpu::Solid& solid, const gpu::Plane* planes, const Ray& ray);

}  // namespace phantomscope::app
