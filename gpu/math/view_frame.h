// What the tuned projectors work out once for each detector and each view.
// Here a position on the detector is in cell indices, with a cell's centre at whole numbers.
#pragma once

#include <cmath>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// Where a cell's sub-rays lie, along either of its sides.
struct Sampling {
    int count;
    float halfSpacing;     ///< In cells. Sub-rays lie at 1 - count, 3 - count and so on, up to count - 1, times this.
    float laplacianShare;  ///< (1 - 1 / count²) / 24: half the variance of the offsets.
};

inline Sampling samplingOf(const Detector& detector) {
    const int n = detector.subsamples;
    return {n, static_cast<float>(0.5 / n), static_cast<float>((1 - 1.0 / (n * n)) / 24)};
}

/// Where a column's centre lies from the detector's, along `right` and along the normal, and how its surface is turned.
struct ColumnPlace {
    double across, sag, sin, cos;
};

/// The place that lies `arcMm` along the detector's surface from its centre. A radius of 0 is a flat detector.
PS_HOST_DEVICE_INLINE ColumnPlace placeAlongArc(double radiusMm, double arcMm) {
    if (radiusMm == 0) return {arcMm, 0, 0, 1};
    const double sin = std::sin(arcMm / radiusMm / 2);
    const double cos = std::cos(arcMm / radiusMm / 2);
    return {2 * radiusMm * sin * cos, 2 * radiusMm * sin * sin, 2 * sin * cos, 1 - 2 * sin * sin};
}

PS_HOST_DEVICE_INLINE ColumnPlace placeOf(const Detector& detector, double column) {
    return placeAlongArc(detector.curveRadiusMm, (column - (detector.columns - 1) / 2.0) * detector.cellWidthMm);
}

/// How far the outermost sub-ray lies from its cell's centre, along a row or a column.
PS_HOST_DEVICE_INLINE double subRayReach(const Detector& detector) {
    return 0.5 - 0.5 / detector.subsamples;
}

/// The tangents of a ray's angle from the detector's normal, as float32 functions of the cell.
struct Obliquity {
    float acrossAtFirst, acrossPerColumn;
    float downAtFirst, downPerRow;
};

/// A view's pose in the forms that the set-up of each solid needs.
struct ViewFrame {
    Vec3 anchorMm;  ///< The source, or for a parallel beam the detector's centre.
    Vec3 middle;    ///< The vector from the anchor to the detector's centre.
    Vec3 right, up, normal, direction;
    bool parallel;

    // The rest is for a flat detector.
    /// A cone beam's ray from the source to a cell is first + column * perColumn + row * perRow.
    Vec3 first, perColumn, perRow;
    /// The inverse. With these, a vector from the source gives (column * depth, row * depth, depth), where depth is 1
    /// on the detector. In a parallel beam, a vector from the anchor gives the column and row from the middle one.
    Vec3 toColumn, toRow, toDepth;
    double planeDistanceMm;  ///< The distance from the source to the detector's plane.
    double cellAngle;        ///< The most that one cell subtends at the source, in radians.
    bool grazing;            ///< Rays run almost in the detector's plane, and the inverse is left unset.
    Obliquity obliquity;
};

/// A view is grazing when a ray to a corner is this many times longer than the way to the detector's plane.
inline constexpr double grazingRatio = 100;

PS_HOST_DEVICE_INLINE ViewFrame frameOf(const Pose& pose, const Detector& detector) {
    ViewFrame frame{};
    frame.parallel = detector.beam == Beam::Parallel;
    frame.anchorMm = frame.parallel ? pose.detectorCenterMm : pose.sourceMm;
    const Vec3 middle = frame.middle = pose.detectorCenterMm - frame.anchorMm;
    const Vec3 normal = frame.normal = glm::cross(pose.right, pose.up);
    frame.right = pose.right;
    frame.up = pose.up;
    frame.direction = pose.direction;
    if (detector.curveRadiusMm > 0) return frame;
    if (frame.parallel) {
        const double approach = glm::dot(pose.direction, normal);
        frame.grazing = !(glm::length(pose.direction) < grazingRatio * std::fabs(approach));
        if (frame.grazing) return frame;
        frame.toColumn =
            (pose.right - normal * (glm::dot(pose.direction, pose.right) / approach)) / detector.cellWidthMm;
        frame.toRow = (normal * (glm::dot(pose.direction, pose.up) / approach) - pose.up) / detector.cellHeightMm;
        return frame;
    }

    frame.perColumn = pose.right * detector.cellWidthMm;
    frame.perRow = pose.up * -detector.cellHeightMm;
    frame.first = middle - (detector.columns - 1) / 2.0 * frame.perColumn - (detector.rows - 1) / 2.0 * frame.perRow;

    const double signedDistance = glm::dot(middle, normal);
    frame.planeDistanceMm = std::fabs(signedDistance);
    const double acrossMm = std::fabs(glm::dot(middle, pose.right)) + detector.widthMm() / 2;
    const double downMm = std::fabs(glm::dot(middle, pose.up)) + detector.heightMm() / 2;
    frame.grazing = std::fmax(acrossMm, downMm) > grazingRatio * frame.planeDistanceMm;
    if (frame.grazing) return frame;

    const double firstAcrossMm = glm::dot(frame.first, pose.right);
    const double firstDownMm = -glm::dot(frame.first, pose.up);
    const double perMm = 1 / frame.planeDistanceMm;
    frame.toDepth = normal * (signedDistance > 0 ? perMm : -perMm);
    frame.toColumn = (pose.right - firstAcrossMm * frame.toDepth) * (1 / detector.cellWidthMm);
    frame.toRow = (-pose.up - firstDownMm * frame.toDepth) * (1 / detector.cellHeightMm);
    frame.cellAngle = std::fmax(detector.cellWidthMm, detector.cellHeightMm) * perMm;
    frame.obliquity = {static_cast<float>(firstAcrossMm * perMm), static_cast<float>(detector.cellWidthMm * perMm),
                       static_cast<float>(firstDownMm * perMm), static_cast<float>(detector.cellHeightMm * perMm)};
    return frame;
}

}  // namespace phantomscope::gpu
