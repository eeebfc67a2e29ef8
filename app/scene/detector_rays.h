// Converts between points on the detector and rays in the world, for any scanner.
#pragma once

#include <optional>

#include "app/scene/scene.h"

namespace phantomscope::app {

struct Ray {
    gpu::Vec3 startMm;
    gpu::Vec3 direction;    ///< A unit vector.
    bool bothWays = false;  ///< It is a whole line, as in a parallel beam.

    /// Where it meets a plane. Nothing if it runs along it, or away from it.
    std::optional<gpu::Vec3> meet(const gpu::Vec3& pointMm, const gpu::Vec3& normal) const;
};

// A point on the detector is in millimetres along its surface, rightward and upward of its centre.

inline Pair centerOfCell(const gpu::Detector& detector, int column, int row) {
    return {(column + 0.5 - detector.columns / 2.0) * detector.cellWidthMm,
            (detector.rows / 2.0 - row - 0.5) * detector.cellHeightMm};
}

/// The vector from the detector's centre to a point on it.
gpu::Vec3 offsetOnDetector(const gpu::Pose& pose, double curveRadiusMm, const Pair& point);
gpu::Vec3 placeOnDetector(const gpu::Pose& pose, const gpu::Detector& detector, const Pair& point);
Ray rayThrough(const gpu::Pose& pose, const gpu::Detector& detector, const Pair& point);
/// Where a point's shadow falls, also beside the detector. Nothing if it casts none.
std::optional<Pair> shadowOf(const gpu::Pose& pose, const gpu::Detector& detector, const gpu::Vec3& pointMm);
/// 1 if the right side is further from the rotation axis than the left, -1 if nearer, and 0 if they are level.
int farSideOf(const gpu::Pose& pose, const gpu::Detector& detector);

}  // namespace phantomscope::app
