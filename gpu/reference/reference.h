// The definition of a cell's value, as a plain float64 loop for the host and the card.
// It judges the tuned projectors, so it must share no maths with them.
#pragma once

#include <cmath>

#include "gpu/geometry.h"

namespace phantomscope::gpu::reference {

/// How much of the ray `start + t * step`, for t >= 0, lies in the unit ball, in units of t.
PS_BOTH_SIDES double lengthInUnitBall(const Vec3& start, const Vec3& step) {
    const double stepSquared = glm::dot(step, step);
    // The cross-product form: b² - 4ac cancels for a small, distant shape even in float64.
    const Vec3 moment = glm::cross(start, step);
    const double discriminant = stepSquared - glm::dot(moment, moment);
    if (discriminant <= 0) return 0;
    const double middle = -glm::dot(start, step) / stepSquared;
    const double half = std::sqrt(discriminant) / stepSquared;
    if (middle >= half) return 2 * half;
    return middle + half > 0 ? middle + half : 0;
}

/// The mean over the cell's sub-rays of the line integral of density.
PS_BOTH_SIDES double cellValue(const Solid* solids, int solidCount, const Pose& pose, const Detector& detector,
                               int column, int row) {
    const int n = detector.subsamples;
    double total = 0;
    for (int index = 0; index < solidCount; ++index) {
        const Solid& solid = solids[index];
        const Vec3 start = ((pose.sourceMm - solid.centerMm) * solid.axes) / solid.halfAxesMm;
        for (int j = 0; j < n; ++j) {
            const double t = (detector.rows / 2.0 - row - (j + 0.5) / n) * detector.cellHeightMm;
            for (int i = 0; i < n; ++i) {
                const double s = (column + (i + 0.5) / n - detector.columns / 2.0) * detector.cellWidthMm;
                const Vec3 ray = (pose.detectorCenterMm - pose.sourceMm) + s * pose.right + t * pose.up;
                const double length = lengthInUnitBall(start, (ray * solid.axes) / solid.halfAxesMm);
                if (length > 0) total += solid.density * length * glm::length(ray);
            }
        }
    }
    return total / (n * n);
}

}  // namespace phantomscope::gpu::reference
