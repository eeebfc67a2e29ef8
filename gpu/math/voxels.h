// The voxelizer's arithmetic, for the CPU and for CUDA.
#pragma once

#include "gpu/math/solids.h"
#include "gpu/volume.h"

namespace phantomscope::gpu {

/// The slices of a `boxVolume` from `firstSlice` on, and the points at which each voxel samples the density.
struct Slab {
    Volume volume;
    glm::ivec3 samplesAlong;
    int firstSlice;
    VoxelScale unit;

    PS_HOST_DEVICE Vec3 voxelMm() const { return {volume.stepsMm[0][0], volume.stepsMm[1][1], volume.stepsMm[2][2]}; }
    /// `slice` counts from `firstSlice`. The axes are the world's, which saves a matrix product for each sample.
    PS_HOST_DEVICE Vec3 centerOf(int column, int row, int slice) const {
        return volume.centerMm + volume.fromCenter(column, row, firstSlice + slice) * voxelMm();
    }
    PS_HOST_DEVICE int samples() const { return samplesAlong.x * samplesAlong.y * samplesAlong.z; }
    /// The vector from a voxel's centre to one of its samples.
    PS_HOST_DEVICE Vec3 offsetOf(int sample) const {
        const glm::ivec3 n = samplesAlong;
        return ((Vec3(sample % n.x, sample / n.x % n.y, sample / (n.x * n.y)) + 0.5) / Vec3(n) - 0.5) * voxelMm();
    }
};

/// Half the size of the box around a solid, along the world's axes.
PS_HOST_DEVICE_INLINE Vec3 reachOf(const Solid& solid) {
    return {reachAlong(solid, {1, 0, 0}), reachAlong(solid, {0, 1, 0}), reachAlong(solid, {0, 0, 1})};
}

/// Whether a solid may touch the voxels between these two centres, the least and the greatest.
PS_HOST_DEVICE_INLINE bool mayTouch(const Solid& solid, const Vec3& reach, const Vec3& first, const Vec3& last,
                                    const Vec3& voxelMm) {
    const Vec3 least = solid.centerMm - reach - voxelMm;
    const Vec3 most = solid.centerMm + reach + voxelMm;
    return first.z <= most.z && last.z >= least.z && first.y <= most.y && last.y >= least.y && first.x <= most.x &&
           last.x >= least.x;
}

PS_HOST_DEVICE_INLINE double painted(double density, const Solid& solid, Overlap overlap) {
    return overlap == Overlap::Add ? density + solid.density : solid.density;
}

}  // namespace phantomscope::gpu
