// The one description of a grid of voxels, for the voxelizer, the backprojector and the files.
#pragma once

#include <array>
#include <cstddef>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// Where the voxels of a volume lie. Their values are stored column by column, then row by row, then slice by slice.
template <class Real>
struct VolumeOf {
    using Point = glm::vec<3, Real>;

    Point centerMm;
    glm::mat<3, 3, Real> stepsMm;  ///< Its columns lead to the next column, the next row and the next slice.
    int columns, rows, slices;

    /// A line is one row of one slice. Lines are numbered through the rows of each slice in turn.
    constexpr std::size_t lines() const { return static_cast<std::size_t>(rows) * slices; }
    constexpr std::size_t voxels() const { return lines() * columns; }
    /// The distance between neighbouring voxels of a row.
    Real voxelMm() const { return glm::length(stepsMm[0]); }

    /// The position of a voxel's centre, counted in voxels from the volume's centre.
    PS_HOST_DEVICE Point fromCenter(int column, int row, int slice) const {
        return Point(column, row, slice) - Point(columns - 1, rows - 1, slices - 1) * Real(0.5);
    }
    PS_HOST_DEVICE Point centerOf(int column, int row, int slice) const {
        return centerMm + stepsMm * fromCenter(column, row, slice);
    }
    PS_HOST_DEVICE Point centerOf(int column, int line) const { return centerOf(column, line % rows, line / rows); }

    bool operator==(const VolumeOf&) const = default;
};

using Volume = VolumeOf<double>;

/// The unit of a volume's values.
struct VoxelScale {
    double factor = 1, offset = 0;

    PS_HOST_DEVICE double of(double density) const { return density * factor + offset; }
    bool operator==(const VoxelScale&) const = default;
};

/// A volume of cubes whose columns, rows and slices run along x, y and z.
inline Volume cubicVolume(const std::array<int, 3>& size, double voxelMm, const Vec3& centerMm = {}) {
    return {centerMm, Mat3(voxelMm), size[0], size[1], size[2]};
}

}  // namespace phantomscope::gpu
