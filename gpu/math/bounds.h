// A box of cells that holds any solid's shadow in any scanner, from the corners of the box around the solid.
#pragma once

#include <cmath>

#include "gpu/math/view_frame.h"

namespace phantomscope::gpu {
namespace detail {

/// A range of numbers, which starts empty.
struct Extent {
    double least = 1e300;
    double most = -1e300;

    PS_HOST_DEVICE void include(double value) {
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
};

/// A rectangle, in millimetres along the detector's surface from its centre.
struct Patch {
    Extent across, up;
};

PS_HOST_DEVICE_INLINE Extent everywhere() {
    return {-1e300, 1e300};
}

/// Rounds to a cell index from 0 to `size`, before the conversion to int can overflow.
PS_HOST_DEVICE_INLINE int clampedIndex(double index, int size) {
    return index > size ? size : index > 0 ? static_cast<int>(index) : 0;
}

/// Returns the vector's components along the detector's right, up and normal.
PS_HOST_DEVICE_INLINE Vec3 inDetectorAxes(const ViewFrame& frame, const Vec3& vector) {
    return {glm::dot(vector, frame.right), glm::dot(vector, frame.up), glm::dot(vector, frame.normal)};
}

/// The box around a solid, in the detector's axes and from the frame's anchor.
struct Corners {
    PS_HOST_DEVICE Corners(const Solid& solid, const ViewFrame& frame)
        : center(inDetectorAxes(frame, solid.centerMm - frame.anchorMm)),
          edges(inDetectorAxes(frame, solid.axes[0] * solid.halfAxesMm.x),
                inDetectorAxes(frame, solid.axes[1] * solid.halfAxesMm.y),
                inDetectorAxes(frame, solid.axes[2] * solid.halfAxesMm.z)) {}

    PS_HOST_DEVICE Vec3 operator[](int index) const {
        return center + edges * Vec3((index & 1) * 2 - 1, (index & 2) - 1, (index & 4) == 0 ? -1 : 1);
    }

    Vec3 center;
    Mat3 edges;
};

PS_HOST_DEVICE_INLINE Patch parallelPatch(const Corners& corners, const ViewFrame& frame, const Detector& detector) {
    const Vec3 direction = inDetectorAxes(frame, frame.direction);
    if (std::fabs(direction.z) < 1e-6) return {everywhere(), everywhere()};
    // A curved detector lies between its tangent plane and the plane of its edges.
    const double radius = detector.curveRadiusMm;
    const double halfAngle = radius > 0 ? detector.widthMm() / 2 / radius : 0;
    const double depth = radius * (halfAngle < 2 ? halfAngle * halfAngle / 2 : 2);
    Patch patch;
    for (int index = 0; index < 16; ++index) {
        const Vec3 corner = corners[index];
        const Vec3 hit = corner + direction * (((index < 8 ? 0 : depth) - corner.z) / direction.z);
        patch.across.include(hit.x);
        patch.up.include(hit.y);
    }
    if (halfAngle > 1.5) return {everywhere(), patch.up};
    if (radius > 0) {
        patch.across = {radius * std::asin(std::fmax(-1.0, std::fmin(1.0, patch.across.least / radius))),
                        radius * std::asin(std::fmax(-1.0, std::fmin(1.0, patch.across.most / radius)))};
    }
    return patch;
}

PS_HOST_DEVICE_INLINE Patch flatConePatch(const Corners& corners, const ViewFrame& frame) {
    if (frame.grazing) return {everywhere(), everywhere()};
    const Vec3 middle = inDetectorAxes(frame, frame.middle);
    Patch patch;
    int ahead = 0;
    for (int index = 0; index < 8; ++index) {
        const Vec3 corner = corners[index];
        if (corner.z * middle.z <= 0) continue;
        ++ahead;
        patch.across.include(corner.x * (middle.z / corner.z) - middle.x);
        patch.up.include(corner.y * (middle.z / corner.z) - middle.y);
    }
    return ahead == 0 || ahead == 8 ? patch : Patch{everywhere(), everywhere()};
}

PS_HOST_DEVICE_INLINE Patch curvedConePatch(const Corners& corners, const ViewFrame& frame, const Detector& detector) {
    const double radius = detector.curveRadiusMm;
    const Vec3 middle = inDetectorAxes(frame, frame.middle);
    // Seen along `up`, and from the axis of the detector's cylinder.
    const double sourceX = -middle.x;
    const double sourceZ = -middle.z - radius;
    const double offAxis = std::sqrt(sourceX * sourceX + sourceZ * sourceZ);
    // Only from inside the cylinder, with less than a full turn of it, does each direction meet one column.
    if (offAxis > 0.999 * radius || detector.widthMm() > 6 * radius) return {everywhere(), everywhere()};

    const double centerRange = std::sqrt(corners.center.x * corners.center.x + corners.center.z * corners.center.z);
    Extent angle, reach, range, height;
    for (int index = 0; index < 8; ++index) {
        const Vec3 corner = corners[index];
        if (corner.z >= 0) return {everywhere(), everywhere()};
        const double length = std::sqrt(corner.x * corner.x + corner.z * corner.z);
        const double along = (sourceX * corner.x + sourceZ * corner.z) / length;
        const double toDetector = std::sqrt(along * along + (radius - offAxis) * (radius + offAxis)) - along;
        angle.include(std::atan2(sourceX + toDetector * corner.x / length, -sourceZ - toDetector * corner.z / length));
        reach.include(toDetector);
        range.include(length);
        range.include((corner.x * corners.center.x + corner.z * corners.center.z) / centerRange);
        height.include(corner.y);
    }
    Patch patch{{radius * angle.least, radius * angle.most}, {}};
    if (range.least <= 0) return {patch.across, everywhere()};
    const double slack = offAxis * (angle.most - angle.least) / 2;
    for (int index = 0; index < 4; ++index) {
        const double stretch = index < 2 ? (reach.most + slack) / range.least : (reach.least - slack) / range.most;
        patch.up.include((index % 2 == 0 ? height.least : height.most) * stretch - middle.y);
    }
    return patch;
}

}  // namespace detail

/// Returns a box that holds every cell that the solid may shade. It may hold more.
PS_HOST_DEVICE_INLINE CellBox boundsOf(const Solid& solid, const ViewFrame& frame, const Detector& detector) {
    using namespace detail;
    const Corners corners(solid, frame);
    const Patch patch = frame.parallel               ? parallelPatch(corners, frame, detector)
                        : detector.curveRadiusMm > 0 ? curvedConePatch(corners, frame, detector)
                                                     : flatConePatch(corners, frame);
    // This margin, in cells, is enough for the rounding above, even with the smallest cells and the longest distances.
    const double margin = 0.01;
    const auto column = [&](double mm) { return mm / detector.cellWidthMm + detector.columns / 2.0; };
    const auto row = [&](double mm) { return detector.rows / 2.0 - mm / detector.cellHeightMm; };
    return {clampedIndex(column(patch.across.least) - margin, detector.columns),
            clampedIndex(column(patch.across.most) + 1 + margin, detector.columns),
            clampedIndex(row(patch.up.most) - margin, detector.rows),
            clampedIndex(row(patch.up.least) + 1 + margin, detector.rows)};
}

}  // namespace phantomscope::gpu
