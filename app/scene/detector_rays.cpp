#include "app/scene/detector_rays.h"

#include <cmath>

#include "gpu/math/view_frame.h"

namespace phantomscope::app {

std::optional<gpu::Vec3> Ray::meet(const gpu::Vec3& pointMm, const gpu::Vec3& normal) const {
    const double rate = glm::dot(direction, normal);
    if (!(std::abs(rate) > 1e-6)) return std::nullopt;
    const double distanceMm = glm::dot(pointMm - startMm, normal) / rate;
    if (distanceMm <= 0 && !bothWays) return std::nullopt;
    return startMm + distanceMm * direction;
}

gpu::Vec3 offsetOnDetector(const gpu::Pose& pose, double curveRadiusMm, const Pair& point) {
    const gpu::ColumnPlace place = gpu::placeAlongArc(curveRadiusMm, point[0]);
    return place.across * pose.right + point[1] * pose.up + place.sag * glm::cross(pose.right, pose.up);
}

gpu::Vec3 placeOnDetector(const gpu::Pose& pose, const gpu::Detector& detector, const Pair& point) {
    return pose.detectorCenterMm + offsetOnDetector(pose, detector.curveRadiusMm, point);
}

Ray rayThrough(const gpu::Pose& pose, const gpu::Detector& detector, const Pair& point) {
    const gpu::Vec3 offset = offsetOnDetector(pose, detector.curveRadiusMm, point);
    if (detector.beam == Beam::Parallel) return {pose.detectorCenterMm + offset, glm::normalize(pose.direction), true};
    return {pose.sourceMm, glm::normalize((pose.detectorCenterMm - pose.sourceMm) + offset)};
}

std::optional<Pair> shadowOf(const gpu::Pose& pose, const gpu::Detector& detector, const gpu::Vec3& pointMm) {
    // In the detector's own axes: right, up and normal.
    const gpu::Mat3 axes(pose.right, pose.up, glm::cross(pose.right, pose.up));
    const bool parallel = detector.beam == Beam::Parallel;
    const gpu::Vec3 start = ((parallel ? pointMm : pose.sourceMm) - pose.detectorCenterMm) * axes;
    const gpu::Vec3 step = (parallel ? pose.direction : pointMm - pose.sourceMm) * axes;
    const double radius = detector.curveRadiusMm;
    double along = -start.z / step.z;
    if (radius > 0) {
        // The crossing of the cylinder that is further on, which is the detector's side of it.
        const double a = step.x * step.x + step.z * step.z;
        const double b = start.x * step.x + (start.z - radius) * step.z;
        const double c = start.x * start.x + start.z * (start.z - 2 * radius);
        along = (std::sqrt(b * b - a * c) - b) / a;
    }
    if (!std::isfinite(along) || (along <= 0 && !parallel)) return std::nullopt;
    const gpu::Vec3 hit = start + along * step;
    return Pair{radius > 0 ? radius * std::atan2(hit.x, radius - hit.z) : hit.x, hit.y};
}

int farSideOf(const gpu::Pose& pose, const gpu::Detector& detector) {
    const auto fromAxisMm = [&](double side) {
        const Ray ray = rayThrough(pose, detector, {side * detector.widthMm() / 2, 0});
        return std::abs(glm::cross(ray.startMm, ray.direction).z);
    };
    const double leadMm = fromAxisMm(1) - fromAxisMm(-1);
    return std::abs(leadMm) < detector.cellWidthMm / 100 ? 0 : leadMm > 0 ? 1 : -1;
}

}  // namespace phantomscope::app
