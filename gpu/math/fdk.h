// The two steps of Feldkamp, Davis and Kress (1984), for the CPU and for CUDA. They work on the axis plane: the upright
// plane through the rotation axis that faces the source. Every detector is resampled onto it, so one filter serves all.
#pragma once

#include <cmath>

#include "gpu/geometry.h"
#include "gpu/volume.h"

namespace phantomscope::gpu {

/// Where one cell of the axis plane is read from, in the detector's cell indices.
struct CellSource {
    float column, row;
    float cosine;  ///< Of its ray's angle to the central ray.
};

/// The gantry's angle.
struct FdkView {
    float cos, sin;
};

/// The cells of the axis plane, whose row 0 is the lowest.
struct AxisPlane {
    int columns, rows;
    float axisColumn, sourceRow;  ///< Where the central ray meets it.
    float columnsPerMm, rowsPerMm;
    float nearness;  ///< One over the source's distance from the axis. 0 for a parallel beam.
    float fieldRadiusMm;
    float bottomMm, topMm;  ///< The beam's edges.

    constexpr std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
};

/// Whether the point is in the field of view, and between the beam's bottom and top from every side.
PS_HOST_DEVICE_INLINE bool isInField(const AxisPlane& plane, const glm::vec3& pointMm) {
    const float radiusMm = std::sqrt(pointMm.x * pointMm.x + pointMm.y * pointMm.y);
    const float spread = radiusMm * plane.nearness;
    return radiusMm <= plane.fieldRadiusMm && pointMm.z >= plane.bottomMm + std::fabs(plane.bottomMm) * spread &&
           pointMm.z <= plane.topMm - std::fabs(plane.topMm) * spread;
}

/// Between the four nearest cells. The outermost cells continue outward.
template <class Value>
PS_HOST_DEVICE_INLINE float bilinear(const Value* image, int columns, int rows, float column, float row) {
    const auto within = [](float place, int count) {
        const auto last = static_cast<float>(count - 1);
        return place > 0 ? (place < last ? place : last) : 0;
    };
    const float x = within(column, columns);
    const float y = within(row, rows);
    const int left = static_cast<int>(x);
    const int low = static_cast<int>(y);
    const int right = left + 1 < columns ? 1 : 0;
    const Value* near = image + (low * columns + left);
    const Value* far = low + 1 < rows ? near + columns : near;
    const auto along = [&](const Value* pair) {
        const auto first = static_cast<float>(pair[0]);
        return first + (x - static_cast<float>(left)) * (static_cast<float>(pair[right]) - first);
    };
    const float lower = along(near);
    return lower + (y - static_cast<float>(low)) * (along(far) - lower);
}

/// One cell of the axis plane, ready for the filter. `weight` is that of its column in this view.
template <class Value>
PS_HOST_DEVICE_INLINE float weighted(const Value* view, int columns, int rows, const CellSource& source, float weight) {
    return weight * source.cosine * bilinear(view, columns, rows, source.column, source.row);
}

/// What one filtered view adds to a point in the field.
PS_HOST_DEVICE_INLINE float backprojected(const AxisPlane& plane, const float* filtered, const FdkView& view,
                                          const glm::vec3& pointMm) {
    const float magnification = 1 / (1 - plane.nearness * (pointMm.x * view.cos + pointMm.y * view.sin));
    const float sideMm = pointMm.y * view.cos - pointMm.x * view.sin;
    return magnification * magnification *
           bilinear(filtered, plane.columns, plane.rows, plane.axisColumn + magnification * sideMm * plane.columnsPerMm,
                    plane.sourceRow + magnification * pointMm.z * plane.rowsPerMm);
}

}  // namespace phantomscope::gpu
