#include "app/shapes/outline.h"

#include <cmath>
#include <numbers>

#include "app/scene/scan_geometry.h"
#include "app/shapes/edge_tracer.h"
#include "app/shapes/ray_probe.h"

namespace phantomscope::app {
namespace {

/// The outline in closed form, for a whole ellipsoid in a cone beam on a flat detector. It also reaches beyond the
/// detector.
std::vector<Polyline> ellipseOf(const gpu::Solid& solid, const gpu::Pose& pose) {
    // Enough that the chords stay within a hundredth of a cell of a shadow that fills the default detector.
    constexpr int segments = 512;

    // In the unit ball's frame, the rays that graze the solid touch it along a circle.
    const gpu::Vec3 source = ((pose.sourceMm - solid.centerMm) * solid.axes) / solid.halfAxesMm;
    const double distanceSquared = glm::dot(source, source);
    if (distanceSquared <= 1) return {};
    const gpu::Vec3 toward = glm::normalize(source);
    const gpu::Vec3 first =
        glm::normalize(glm::cross(toward, std::abs(toward.x) < 0.5 ? gpu::Vec3(1, 0, 0) : gpu::Vec3(0, 1, 0)));
    const gpu::Vec3 second = glm::cross(toward, first);
    const double radius = std::sqrt(1 - 1 / distanceSquared);

    const gpu::Vec3 middle = pose.detectorCenterMm - pose.sourceMm;
    const gpu::Vec3 normal = glm::cross(pose.right, pose.up);
    std::vector<Polyline> pieces(1);
    for (int step = 0; step <= segments; ++step) {
        const double angle = 2 * std::numbers::pi * step / segments;
        const gpu::Vec3 touch =
            source / distanceSquared + radius * (std::cos(angle) * first + std::sin(angle) * second);
        const gpu::Vec3 ray = solid.centerMm + solid.axes * (touch * solid.halfAxesMm) - pose.sourceMm;
        const double stretch = glm::dot(middle, normal) / glm::dot(ray, normal);
        if (stretch > 0 && std::isfinite(stretch)) {
            const gpu::Vec3 hit = stretch * ray - middle;
            pieces.back().push_back({glm::dot(hit, pose.right), glm::dot(hit, pose.up)});
        } else if (!pieces.back().empty()) {
            pieces.emplace_back();
        }
    }
    if (pieces.back().empty()) pieces.pop_back();
    return pieces;
}

}  // namespace

std::vector<Polyline> outlineOf(const Shape& shape, const gpu::Pose& pose, const gpu::Detector& detector) {
    if (shape.type == ShapeType::Ellipsoid && shape.clipPlanes.empty() && detector.beam == Beam::Cone &&
        detector.curveRadiusMm == 0) {
        return ellipseOf(solidOf(shape), pose);
    }
    const gpu::Model model = modelOf(shape);
    const RayProbe probe(model, 0, pose, detector);
    if (probe.box().empty()) return {};
    return traceEdge([&](double across, double down) { return probe.pointInBox(across, down); },
                     [&](const Pair& point) { return probe.shades(point); });
}

}  // namespace phantomscope::app
