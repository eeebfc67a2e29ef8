// The voxelizer's arithmetic, for the CPU and for CUDA.
#pragma once

#include "gpu/math/solids.h"
#include "gpu/volume.h"

namespace phantomscope::gpu {

/// The slices of a `cubicVolume` from `firstSlice` on, and the points at which each voxel samples the density.
struct Slab {
    Volume volume;
    int samplesASide;
    int firstSlice;
    VoxelScale unit;

    PS_HOST_DEVICE double voxelMm() const { return volume.stepsMm[0][0]; }
    /// `slice` counts from `firstSlice`. The axes are the world's, which saves a matrix product for each sample.
    PS_HOST_DEVICE Vec3 centerOf(int column, int row, int slice) const {
        return volume.centerMm + volume.fromCenter(column, row, firstSlice + slice) * voxelMm();
    }
    PS_HOST_DEVICE int samples() const { return samplesASide * samplesASide * samplesASide; }
    /// The vector from a voxel's centre to one of its samples.
    PS_HOST_DEVICE Vec3 offsetOf(int sample) const {
        const int n = samplesASide;
        return ((Vec3(sample % n, sample / n % n, sample / (n * n)) + 0.5) / static_cast<double>(n) - 0.5) * voxelMm();
    }
};

/// Half the size of the box around a solid, along the world's axes.
PS_HOST_DEVICE_INLINE Vec3 reachOf(const Solid& solid) {
    return {reachAlong(solid, {1, 0, 0}), reachAlong(solid, {0, 1, 0}), reachAlong(solid, {0, 0, 1})};
}

/// Whether a solid may touch the voxels between these two centres, the least and the greatest.
PS_HOST_DEVICE_INLINE bool mayTouch(const Solid& solid, const Vec3& reach, const Vec3& first, const Vec3& last,
                                    double voxelMm) {
    const Vec3 least = solid.centerMm - reach - voxelMm;
    const Vec3 most = solid.centerMm + reach + voxelMm;
    return first.z <= most.z && last.z >= least.z && first.y <= most.y && last.y >= least.y && first.x <= most.x &&
           last.x >= least.x;
}

PS_HOST_DEVICE_INLINE double painted(double density, const Solid& solid, Overlap overlap) {
    return overlap == Overlap::Add ? density + solid.density : solid.density;
}

}  // namespace phantomscope::gpu
