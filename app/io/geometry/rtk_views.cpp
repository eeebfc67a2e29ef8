#include "app/io/geometry/rtk_views.h"

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>

#include "app/base/errors.h"
#include "app/io/phantoms/file_frame.h"

namespace phantomscope::app {
namespace {

using gpu::Mat3;
using gpu::Vec3;

/// The columns are U, V and W, in RTK's world.
Mat3 axesOf(const RtkView& view) {
    return aboutY(view.gantryAngle) * aboutX(view.outOfPlaneAngle) * aboutZ(view.inPlaneAngle);
}

void setAngles(RtkView& view, const Vec3& u, const Vec3& w) {
    const auto wrapped = [](double angleDeg) { return angleDeg < 0 ? tidy(angleDeg + 360) : angleDeg; };
    const double level = std::hypot(w.x, w.z);
    view.gantryAngle = wrapped(level > 1e-13 ? angleDegOf(w.z, w.x) : 0);
    view.outOfPlaneAngle = wrapped(angleDegOf(level, -w.y));
    const Vec3 rest = u * axesOf(view);
    view.inPlaneAngle = wrapped(angleDegOf(rest.x, rest.y));
}

RtkView viewOf(const gpu::Detector& detector, const gpu::Pose& pose) {
    const bool parallel = detector.beam == Beam::Parallel;
    const double radius = detector.curveRadiusMm;
    const Vec3 source = toRtk(pose.sourceMm);
    const Vec3 center = toRtk(pose.detectorCenterMm);
    const Vec3 right = toRtk(pose.right);
    const Vec3 normal = glm::cross(right, toRtk(pose.up));
    const Vec3 toSource = parallel ? -toRtk(pose.direction) : source - center;
    if (parallel && (radius > 0 || glm::length(glm::cross(normal, toSource)) > 1e-9)) {
        throw InputError("RTK's parallel beam needs a flat detector that faces it squarely; take away the {}",
                         radius > 0 ? "curve radius" : "tilt");
    }

    RtkView view{.curveRadius = radius, .mirrored = radius == 0 && glm::dot(normal, toSource) < 0};
    const Vec3 v = toRtk(view.mirrored ? -pose.up : pose.up);
    Vec3 w = glm::cross(right, v);
    // RTK keeps a cylinder's axis in the plane of V and W, and slides the image along the arc.
    const Vec3 onAxis = center + radius * normal;
    const double sizeMm = glm::length(source) + glm::length(center);
    if (radius > 0 && std::abs(glm::dot(onAxis, right)) > 1e-12 * sizeMm) {
        w = glm::normalize(onAxis - glm::dot(onAxis, v) * v);
        if (glm::dot(w, normal) < 0) w = -w;
    }
    const Vec3 u = glm::cross(v, w);
    setAngles(view, u, w);

    const auto lengthOf = [&](double valueMm) { return tidy(valueMm, 10 * sizeMm); };
    const double arc = std::atan2(glm::dot(right, w), glm::dot(right, u));
    view.projectionOffsetX = lengthOf(radius > 0 ? radius * arc : glm::dot(center, u));
    view.projectionOffsetY = lengthOf(glm::dot(center, v));
    if (parallel) {
        // RTK's voxel projectors run each ray from this distance before the isocentre to as far behind it.
        view.sourceToIsocenter =
            lengthOf(source == Vec3(0) ? Scanner{}.sourceToAxisMm : glm::length(source - glm::dot(source, v) * v));
        return view;
    }
    view.sourceToIsocenter = lengthOf(glm::dot(source, w));
    view.sourceToDetector = lengthOf(glm::dot(toSource, w) + radius * (1 - std::cos(arc)));
    view.sourceOffsetX = lengthOf(glm::dot(source, u));
    view.sourceOffsetY = lengthOf(glm::dot(source, v));
    if (view.sourceToDetector <= 0) {
        throw InputError("RTK cannot hold a detector that is edge-on to the source, or curves away from it; turn it");
    }
    return view;
}

}  // namespace

std::array<double, 12> RtkView::matrix() const {
    const Mat3 axes = axesOf(*this);
    using MatrixRow = glm::dvec4;
    std::array rows{MatrixRow(axes[0], -projectionOffsetX), MatrixRow(axes[1], -projectionOffsetY),
                    MatrixRow(0, 0, 0, 1)};
    if (sourceToDetector != 0) {
        const MatrixRow depth(axes[2], -sourceToIsocenter);
        rows = {-sourceToDetector * MatrixRow(axes[0], -sourceOffsetX) + (sourceOffsetX - projectionOffsetX) * depth,
                -sourceToDetector * MatrixRow(axes[1], -sourceOffsetY) + (sourceOffsetY - projectionOffsetY) * depth,
                depth};
    }
    std::array<double, 12> entries{};
    for (int index = 0; index < 12; ++index) entries.at(index) = rows.at(index / 4)[index % 4] + 0.0;
    return entries;
}

gpu::Pose RtkView::pose(double behindMm) const {
    const Mat3 axes = axesOf(*this);
    const auto ours = [&](double u, double v, double w) { return fromRtk(axes * Vec3(u, v, w)); };
    if (sourceToDetector == 0) {
        return {
            {}, ours(projectionOffsetX, projectionOffsetY, -behindMm), ours(1, 0, 0), ours(0, 1, 0), ours(0, 0, -1)};
    }
    // A curved detector's pose is tangent to it at the image's centre.
    const double arc = curveRadius > 0 ? projectionOffsetX / curveRadius : 0;
    return {ours(sourceOffsetX, sourceOffsetY, sourceToIsocenter),
            ours(curveRadius > 0 ? curveRadius * std::sin(arc) : projectionOffsetX, projectionOffsetY,
                 sourceToIsocenter - sourceToDetector + curveRadius * (1 - std::cos(arc))),
            ours(std::cos(arc), 0, std::sin(arc)), ours(0, 1, 0)};
}

std::vector<RtkView> rtkViewsOf(const gpu::Detector& detector, std::span<const gpu::Pose> poses) {
    std::vector<RtkView> views;
    views.reserve(poses.size());
    for (const gpu::Pose& pose : poses) views.push_back(viewOf(detector, pose));
    return views;
}

std::string rtkGeometryText(std::span<const RtkView> views) {
    std::string text = "<?xml version=\"1.0\"?>\n<!DOCTYPE RTKGEOMETRY>\n<RTKThreeDCircularGeometry version=\"3\">\n";
    std::vector<RtkElement> varying;
    for (const RtkElement& element : rtkElements) {
        const double first = views.front().*element.value;
        const auto differs = [&](const RtkView& view) { return view.*element.value != first; };
        if (element.value == &RtkView::gantryAngle || std::ranges::any_of(views, differs)) {
            varying.push_back(element);
        } else if (first != 0) {
            text += fmt::format("  <{0}>{1}</{0}>\n", element.name, first);
        }
    }
    for (const RtkView& view : views) {
        text += "  <Projection>\n";
        for (const RtkElement& element : varying) {
            text += fmt::format("    <{0}>{1}</{0}>\n", element.name, view.*element.value);
        }
        text += "    <Matrix>\n";
        const std::array m = view.matrix();
        for (std::size_t row = 0; row < m.size(); row += 4) {
            text += fmt::format("      {} {} {} {}\n", m.at(row), m.at(row + 1), m.at(row + 2), m.at(row + 3));
        }
        text += "    </Matrix>\n  </Projection>\n";
    }
    return text + "</RTKThreeDCircularGeometry>\n";
}

}  // namespace phantomscope::app
