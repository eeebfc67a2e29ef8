// The one description of a grid of voxels, for the voxelizer, the backprojector and the files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// Where the voxels of a volume lie. Their values are stored column by column, then row by row, then slice by slice.
struct Volume {
    Vec3 centerMm;
    Mat3 stepsMm;  ///< Its columns lead to the next column, the next row and the next slice.
    int columns, rows, slices;

    /// A line is one row of one slice. Lines are numbered through the rows of each slice in turn.
    constexpr std::size_t lines() const { return static_cast<std::size_t>(rows) * slices; }
    constexpr std::size_t voxels() const { return lines() * columns; }
    /// The distance between neighbouring voxels of a row.
    double voxelMm() const { return glm::length(stepsMm[0]); }
    /// The distances to the next column, row and slice.
    Vec3 spacingMm() const { return {glm::length(stepsMm[0]), glm::length(stepsMm[1]), glm::length(stepsMm[2])}; }

    /// The position of a voxel's centre, counted in voxels from the volume's centre.
    PS_HOST_DEVICE Vec3 fromCenter(int column, int row, int slice) const {
        return Vec3(column, row, slice) - Vec3(columns - 1, rows - 1, slices - 1) * 0.5;
    }
    PS_HOST_DEVICE Vec3 centerOf(int column, int row, int slice) const {
        return centerMm + stepsMm * fromCenter(column, row, slice);
    }
    PS_HOST_DEVICE Vec3 centerOf(int column, int line) const { return centerOf(column, line % rows, line / rows); }

    bool operator==(const Volume&) const = default;
};

/// The voxels of a volume whose steps run along the world's axes, counted along x, y and z.
struct Lattice {
    glm::vec3 centerMm, stepMm;  ///< A step may be negative, or 0 across a single slice.
    glm::ivec3 size;
    glm::vec<3, std::int64_t> strides;

    PS_HOST_DEVICE glm::vec3 centerOf(const glm::ivec3& voxel) const {
        return centerMm + stepMm * (glm::vec3(voxel) - glm::vec3(size - 1) * 0.5F);
    }
    PS_HOST_DEVICE std::int64_t placeOf(const glm::ivec3& voxel) const {
        return voxel.x * strides.x + voxel.y * strides.y + voxel.z * strides.z;
    }
};

inline Lattice latticeOf(const Volume& volume) {
    Lattice lattice{volume.centerMm, volume.stepsMm * Vec3(1), glm::ivec3(1), {0, 0, 0}};
    const glm::ivec3 counts(volume.columns, volume.rows, volume.slices);
    std::int64_t stride = 1;
    for (int own = 0; own < 3; stride *= counts[own++]) {
        for (int axis = 0; axis < 3; ++axis) {
            if (volume.stepsMm[own][axis] == 0) continue;
            lattice.size[axis] = counts[own];
            lattice.strides[axis] = stride;
        }
    }
    return lattice;
}

/// The unit of a volume's values.
struct VoxelScale {
    double factor = 1, offset = 0;

    PS_HOST_DEVICE double of(double density) const { return density * factor + offset; }
    bool operator==(const VoxelScale&) const = default;
};

/// A volume whose columns, rows and slices run along x, y and z.
inline Volume boxVolume(const glm::ivec3& size, const Vec3& stepMm, const Vec3& centerMm = {}) {
    return {centerMm, Mat3(stepMm.x, 0, 0, 0, stepMm.y, 0, 0, 0, stepMm.z), size.x, size.y, size.z};
}

/// The same, of cubes.
inline Volume cubicVolume(const std::array<int, 3>& size, double voxelMm, const Vec3& centerMm = {}) {
    return {centerMm, Mat3(voxelMm), size[0], size[1], size[2]};
}

}  // namespace phantomscope::gpu
