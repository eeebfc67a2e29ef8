// The voxelizer's arithmetic, for both sides.
#pragma once

#include "gpu/math/solids.h"

namespace phantomscope::gpu {

/// Slices of a volume that is centred on the origin. Images hold them with x along a row, and y and z ascending.
struct Slab {
    Detector slice;   ///< Its cells are cubes, and its sub-samples count along each of their three sides.
    double firstZMm;  ///< The centre of the first slice.

    PS_MEMBER Vec3 centerOf(int column, int row, int index) const {
        const double voxelMm = slice.cellWidthMm;
        return {(column - (slice.columns - 1) / 2.0) * voxelMm, (row - (slice.rows - 1) / 2.0) * voxelMm,
                firstZMm + index * voxelMm};
    }

    PS_MEMBER int samples() const { return slice.subsamples * slice.subsamples * slice.subsamples; }

    PS_MEMBER Vec3 offsetOf(int sample) const {
        const int n = slice.subsamples;
        return ((Vec3(sample % n, sample / n % n, sample / (n * n)) + 0.5) / static_cast<double>(n) - 0.5) *
               slice.cellWidthMm;
    }
};

/// Half the size of the box around a solid, along the world's axes.
PS_BOTH_SIDES Vec3 reachOf(const Solid& solid) {
    return {reachAlong(solid, {1, 0, 0}), reachAlong(solid, {0, 1, 0}), reachAlong(solid, {0, 0, 1})};
}

/// Whether a solid may touch the row of voxels between these two centres.
PS_BOTH_SIDES bool mayTouch(const Solid& solid, const Vec3& reach, const Vec3& first, const Vec3& last,
                            double voxelMm) {
    const Vec3 least = solid.centerMm - reach - voxelMm;
    const Vec3 most = solid.centerMm + reach + voxelMm;
    return first.z <= most.z && last.z >= least.z && first.y <= most.y && last.y >= least.y && first.x <= most.x &&
           last.x >= least.x;
}

PS_BOTH_SIDES double painted(double density, const Solid& solid, Overlap overlap) {
    return overlap == Overlap::Add ? density + solid.density : solid.density;
}

}  // namespace phantomscope::gpu
