// Turns the scene's angles and distances into the projector's solids and poses. docs/geometry.md has the conventions.
#pragma once

#include <vector>

#include "app/scene/scene.h"
#include "gpu/geometry.h"

namespace phantomscope::app {

/// Where the gantry stands.
struct ScanPosition {
    double angleDeg = 0;
    double heightMm = 0;
    double view = 0;  ///< May be fractional. It picks a listed pose, and the noise.

    bool operator==(const ScanPosition&) const = default;
};

inline gpu::Vec3 vectorOf(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

/// The plane's normal is a unit vector in the shape's own axes.
inline gpu::Vec3 normalOf(const ClipPlane& plane) {
    return glm::normalize(gpu::Vec3(plane[0], plane[1], plane[2]));
}

/// Rx(a) · Ry(b) · Rz(c), exact at multiples of 90°.
gpu::Mat3 rotationOf(const Triple& anglesDeg);

/// The solid has no clip planes, because those belong to a model.
gpu::Solid solidOf(const Shape& shape);
/// The shapes that are switched on, with neither materials nor motion. scene_model.h adds those.
gpu::Model modelOf(const Phantom& phantom);
/// That shape alone, even if it is switched off.
gpu::Model modelOf(const Shape& shape);
gpu::Detector detectorOf(const Scanner& scanner);
gpu::Pose poseOf(const Scanner& scanner, const ScanPosition& position);
/// The same, with the true mount if the scanner has one.
gpu::Pose truePoseOf(const Scanner& scanner, const ScanPosition& position);

bool isHelix(const Trajectory& trajectory);
/// `view` may be fractional, unless the trajectory is a list.
ScanPosition positionOfView(const Trajectory& trajectory, double view);
/// The fractional view with that angle, which may lie outside the scan. A circle's angle is first wrapped into
/// the scan where whole turns allow.
double viewAtAngle(const Trajectory& trajectory, double angleDeg);
/// Throws InputError for an angle outside a helix, and for a list. On a circle any angle will do.
ScanPosition positionAtAngle(const Trajectory& trajectory, double angleDeg);

/// Figures that follow from the scanner's fields, or from the first of a list of poses.
struct ScannerFigures {
    double magnification;  ///< That of a point on the axis.
    double fieldRadiusMm;  ///< The distance from the axis to the furthest ray.
    double coverageMm;     ///< The beam's height at the axis.
    double coneAngleDeg;   ///< The angle between the top row and the bottom one.
};

ScannerFigures figuresOf(const Scanner& scanner);

}  // namespace phantomscope::app
