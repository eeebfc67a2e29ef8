#include "app/shapes/grid_sampling.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "app/shapes/chord.h"
#include "gpu/math/voxels.h"

namespace phantomscope::app {

SampleGrid::SampleGrid(const gpu::Volume& volume, const glm::ivec3& samples)
    : last_(gpu::Vec3(volume.columns, volume.rows, volume.slices) * gpu::Vec3(samples) - 1.0),
      stepMm_(volume.spacingMm() / gpu::Vec3(samples)),
      centerMm_(volume.centerMm) {}

bool SampleGrid::meets(const gpu::Solid& solid) const {
    const gpu::Vec3 halfMm = (last_ + 1.0) * stepMm_ / 2.0;
    return glm::all(glm::lessThanEqual(glm::abs(solid.centerMm - centerMm_), halfMm + gpu::reachOf(solid)));
}

bool SampleGrid::hits(const gpu::Solid& solid, const gpu::Plane* planes, const gpu::StopCheck& stop) const {
    const auto holds = [&](const gpu::Vec3& index) {
        return gpu::contains(solid, planes, placeOf(glm::clamp(glm::round(index), gpu::Vec3(0), last_)));
    };
    const gpu::Vec3 middle = indexOf(solid.centerMm);
    if (holds(middle)) return true;
    const gpu::Vec3 reach = gpu::reachOf(solid) / stepMm_ + 1e-6;
    const gpu::Vec3 from = glm::max(glm::ceil(middle - reach), 0.0);
    const gpu::Vec3 to = glm::min(glm::floor(middle + reach), last_);
    if (glm::any(glm::greaterThan(from, to))) return false;
    // The solid is convex, so if a row has a sample in it, the sample nearest to the middle of its chord is one.
    const glm::ivec3 first(from), last(to);
    for (int z = first.z; z <= last.z; ++z) {
        gpu::throwIfStopped(stop);
        for (int y = first.y; y <= last.y; ++y) {
            const Chord chord = chordOf(solid, planes, {placeOf({0, y, z}), {1, 0, 0}, true});
            if (holds({chord.lengthMm > 0 ? (chord.enterMm + chord.leaveMm) / 2 / stepMm_.x : middle.x, y, z}))
                return true;
        }
    }
    return false;
}

bool SampleGrid::liesWithin(const gpu::Solid& solid, const gpu::Plane* planes) const {
    for (int corner = 0; corner < 8; ++corner) {
        const gpu::Vec3 index = last_ * gpu::Vec3(corner & 1, corner >> 1 & 1, corner >> 2);
        if (!gpu::contains(solid, planes, placeOf(index))) return false;
    }
    return true;
}

}  // namespace phantomscope::app
