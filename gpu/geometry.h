// What a projector is given. Angles and files end in app/: here a shape is a frame and a view is four vectors.
#pragma once

#include <cstddef>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#ifdef __CUDACC__
#define PS_BOTH_SIDES __host__ __device__ inline
#else
#define PS_BOTH_SIDES inline
#endif

namespace phantomscope::gpu {

using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;

/// An ellipsoid of uniform density.
struct Solid {
    Vec3 centerMm;
    Mat3 axes;  ///< The columns are the solid's own unit axes, in the world.
    Vec3 halfAxesMm;
    double density;

    bool operator==(const Solid&) const = default;
};

/// One view. `right` and `up` are perpendicular unit vectors in the detector's plane.
struct Pose {
    Vec3 sourceMm;
    Vec3 detectorCenterMm;
    Vec3 right;
    Vec3 up;

    bool operator==(const Pose&) const = default;
};

inline constexpr int maxSubsamples = 32;

/// Column 0 is at the left and row 0 at the top.
struct Detector {
    int columns = 0;
    int rows = 0;
    double cellWidthMm = 0;
    double cellHeightMm = 0;
    int subsamples = 1;  ///< Sub-rays along each side of a cell.

    constexpr std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
    constexpr double widthMm() const { return columns * cellWidthMm; }
    constexpr double heightMm() const { return rows * cellHeightMm; }
    bool operator==(const Detector&) const = default;
};

/// A rectangle of cells. The ends are not included.
struct CellBox {
    int firstColumn = 0;
    int endColumn = 0;
    int firstRow = 0;
    int endRow = 0;

    constexpr int columns() const { return endColumn - firstColumn; }
    constexpr int rows() const { return endRow - firstRow; }
    constexpr bool empty() const { return columns() <= 0 || rows() <= 0; }
    bool operator==(const CellBox&) const = default;
};

}  // namespace phantomscope::gpu
