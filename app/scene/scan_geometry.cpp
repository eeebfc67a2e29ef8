#include "app/scene/scan_geometry.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/base/errors.h"
#include "app/scene/detector_rays.h"

namespace phantomscope::app {
namespace {

struct Turn {
    double cos;
    double sin;
};

/// Quarter turns are taken off exactly first, so that large angles and right angles lose nothing.
Turn turnOf(double angleDeg) {
    int quarters = 0;
    const double rest = glm::radians(std::remquo(angleDeg, 90.0, &quarters));
    Turn turn{std::cos(rest), std::sin(rest)};
    for (int i = 0; i < (quarters & 3); ++i) turn = {-turn.sin, turn.cos};
    return turn;
}

void append(gpu::Model& model, const Shape& shape) {
    gpu::Solid& solid = model.solids.emplace_back(solidOf(shape));
    solid.firstPlane = static_cast<int>(model.planes.size());
    for (const ClipPlane& plane : shape.clipPlanes) model.planes.push_back({normalOf(plane), plane[3]});
    solid.endPlane = static_cast<int>(model.planes.size());
}

gpu::Pose poseOf(const ListedPose& listed, Beam beam) {
    const auto at = [&](std::size_t first) { return gpu::Vec3(listed[first], listed[first + 1], listed[first + 2]); };
    const gpu::Vec3 right = glm::normalize(at(6));
    // Typed vectors are only nearly perpendicular.
    const gpu::Vec3 up = glm::normalize(at(9) - glm::dot(at(9), right) * right);
    if (beam == Beam::Parallel) return {{}, at(3), right, up, glm::normalize(at(0))};
    return {at(0), at(3), right, up};
}

}  // namespace

gpu::Mat3 rotationOf(const Triple& anglesDeg) {
    if (anglesDeg == Triple{}) return gpu::Mat3(1);  // Foams have a great many such shapes.
    const Turn a = turnOf(anglesDeg[0]);
    const Turn b = turnOf(anglesDeg[1]);
    const Turn c = turnOf(anglesDeg[2]);
    // GLM takes a matrix column by column.
    return gpu::Mat3(1, 0, 0, 0, a.cos, a.sin, 0, -a.sin, a.cos) *
           gpu::Mat3(b.cos, 0, -b.sin, 0, 1, 0, b.sin, 0, b.cos) *
           gpu::Mat3(c.cos, c.sin, 0, -c.sin, c.cos, 0, 0, 0, 1);
}

gpu::Solid solidOf(const Shape& shape) {
    return {vectorOf(shape.centerMm),
            rotationOf(shape.rotationDeg),
            vectorOf(shape.halfAxesMm),
            shape.density,
            shape.topScale,
            0,
            0,
            shape.type};
}

gpu::Model modelOf(const Phantom& phantom) {
    gpu::Model model{.overlap = phantom.overlap};
    model.solids.reserve(phantom.shapes.size());
    for (const Shape& shape : phantom.shapes) {
        if (shape.enabled) append(model, shape);
    }
    return model;
}

gpu::Model modelOf(const Shape& shape) {
    gpu::Model model;
    append(model, shape);
    return model;
}

gpu::Detector detectorOf(const Scanner& scanner) {
    const Detector& detector = scanner.detector;
    // No radius below this can be told from it, and an angle along the detector would overflow.
    const double curveRadiusMm = detector.curveRadiusMm > 0 ? std::max(detector.curveRadiusMm, 1e-100) : 0;
    return {detector.columns,    detector.rows, detector.cellMm[0], detector.cellMm[1],
            detector.subsamples, curveRadiusMm, scanner.beam};
}

gpu::Pose poseOf(const Scanner& scanner, const ScanPosition& position) {
    const auto& poses = scanner.trajectory.poses;
    if (!poses.empty()) return poseOf(poses.at(static_cast<std::size_t>(position.view)), scanner.beam);

    const Turn turn = turnOf(position.angleDeg);
    const gpu::Vec3 out(turn.cos, turn.sin, 0);
    const gpu::Vec3 side(-turn.sin, turn.cos, 0);
    const gpu::Vec3 z(0, 0, 1);
    const Pair& offsetMm = scanner.detector.offsetMm;
    const gpu::Mat3 axes = gpu::Mat3(side, z, out) * rotationOf(scanner.detector.rotationDeg);
    return {scanner.sourceToAxisMm * out + position.heightMm * z,
            -scanner.axisToDetectorMm * out + offsetMm[0] * side + (position.heightMm + offsetMm[1]) * z, axes[0],
            axes[1], -out};
}

bool isHelix(const Trajectory& trajectory) {
    return !trajectory.isList() && trajectory.pitchMm != 0 && trajectory.arcDeg != 0;
}

ScanPosition positionOfView(const Trajectory& trajectory, double view) {
    if (!trajectory.poses.empty()) {
        // Only to be shown: the side of the axis that the detector faces, and its height.
        const ListedPose& pose = trajectory.poses.at(static_cast<std::size_t>(view));
        return {glm::degrees(std::atan2(-pose[6], pose[7])), pose[5], view};
    }
    if (!trajectory.anglesDeg.empty()) {
        const double angleDeg = trajectory.anglesDeg.at(static_cast<std::size_t>(view));
        return {angleDeg, trajectory.startZMm + trajectory.pitchMm * (angleDeg - trajectory.anglesDeg.front()) / 360,
                view};
    }
    const int viewsInPass = trajectory.views / trajectory.passes;
    const double travelled = std::fmod(view, viewsInPass) / trajectory.views;
    return {trajectory.startDeg + trajectory.arcDeg * view / trajectory.views,
            trajectory.startZMm + trajectory.pitchMm * (trajectory.arcDeg / 360) * travelled, view};
}

double viewAtAngle(const Trajectory& trajectory, double angleDeg) {
    if (trajectory.arcDeg == 0) return 0;
    const double arc = std::abs(trajectory.arcDeg);
    double turned = (angleDeg - trajectory.startDeg) * std::copysign(1, trajectory.arcDeg);
    if (!isHelix(trajectory) && (turned < 0 || turned >= arc)) turned -= 360 * std::floor(turned / 360);
    const double view = turned * trajectory.views / arc;
    // The height jumps at the start of a pass, so rounding must not leave a whole view's angle just short of it.
    return std::abs(view - std::round(view)) < 1e-9 ? std::round(view) : view;
}

ScanPosition positionAtAngle(const Trajectory& trajectory, double angleDeg) {
    if (!(std::abs(angleDeg) <= 2e7)) throw InputError("the angle is {}, but must be within ±20000000°", angleDeg);
    if (trajectory.isList())
        throw InputError("a list of views has no angles between them; choose a view by its number");
    // Adding 0 turns -0 into 0, whose bits pick the noise.
    const double view = viewAtAngle(trajectory, angleDeg) + 0.0;
    if (!isHelix(trajectory)) return {angleDeg, trajectory.startZMm, view};
    if (view < 0 || view >= trajectory.views) {
        throw InputError("the angle {}° lies outside the helix, which runs from {}° to just short of {}°", angleDeg,
                         trajectory.startDeg, trajectory.startDeg + trajectory.arcDeg);
    }
    return {angleDeg, positionOfView(trajectory, view).heightMm, view};
}

ScannerFigures figuresOf(const Scanner& scanner) {
    const gpu::Detector detector = detectorOf(scanner);
    const gpu::Pose pose = poseOf(scanner, {});
    const auto rayTo = [&](double across, double up) {
        return rayThrough(pose, detector, {across * detector.widthMm(), up * detector.heightMm()});
    };
    const auto fromAxisMm = [](const Ray& ray) {
        const double level = std::hypot(ray.direction.x, ray.direction.y);
        return level > 0 ? std::abs(glm::cross(ray.startMm, ray.direction).z) / level
                         : std::hypot(ray.startMm.x, ray.startMm.y);
    };
    double magnification = 1;
    if (const double sourceSquared = pose.sourceMm.x * pose.sourceMm.x + pose.sourceMm.y * pose.sourceMm.y;
        scanner.beam == Beam::Cone && sourceSquared > 0) {
        magnification -=
            (pose.detectorCenterMm.x * pose.sourceMm.x + pose.detectorCenterMm.y * pose.sourceMm.y) / sourceSquared;
    }
    // The furthest ray is at a corner, unless the detector is curved a long way round.
    double fieldRadiusMm = 0;
    for (int step = -16; step <= 16; ++step) {
        for (const double up : {-0.5, 0.5}) fieldRadiusMm = std::max(fieldRadiusMm, fromAxisMm(rayTo(step / 32.0, up)));
    }
    const gpu::Vec3 top = rayTo(0, 0.5).direction;
    const gpu::Vec3 bottom = rayTo(0, -0.5).direction;
    return {magnification, fieldRadiusMm,
            (detector.heightMm() * std::abs(pose.up.z) + detector.widthMm() * std::abs(pose.right.z)) / magnification,
            glm::degrees(std::atan2(glm::length(glm::cross(top, bottom)), glm::dot(top, bottom)))};
}

gpu::Pose truePoseOf(const Scanner& scanner, const ScanPosition& position) {
    if (!scanner.trueMount) return poseOf(scanner, position);
    Scanner built = scanner;
    built.detector.offsetMm = scanner.trueMount->offsetMm;
    built.detector.rotationDeg = scanner.trueMount->rotationDeg;
    return poseOf(built, position);
}

}  // namespace phantomscope::app
