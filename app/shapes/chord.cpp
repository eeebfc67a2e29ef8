#include "app/shapes/chord.h"

#include "gpu/math/exact_ray.h"

namespace phantomscope::app {

Chord chordOf(const gpu::Solid& solid, const gpu::Plane* planes, const Ray& ray) {
    // Growing the solid by far less than float64 resolves changes only exact ties, such as a slice through a face.
    constexpr double growth = 1e-60;
    // That growth gives an exact tangent to an ellipsoid a chord of about 1e-30 of its size, which is still a miss.
    constexpr double leastLengthMm = 1e-20;
    const gpu::exact::Ray line{ray.startMm, ray.direction, ray.bothWays ? -gpu::exact::endless<double> : 0};
    const auto [middle, near] = gpu::exact::hitOf(solid, planes, gpu::Vec3(0), line, growth);
    return near.length() > leastLengthMm ? Chord{middle + near.enter, middle + near.leave, near.length()} : Chord();
}

}  // namespace phantomscope::app
