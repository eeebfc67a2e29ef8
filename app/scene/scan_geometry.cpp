#include "app/scene/scan_geometry.h"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/errors.h"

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

gpu::Vec3 vectorOf(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

}  // namespace

gpu::Mat3 rotationOf(const Triple& anglesDeg) {
    const Turn a = turnOf(anglesDeg[0]);
    const Turn b = turnOf(anglesDeg[1]);
    const Turn c = turnOf(anglesDeg[2]);
    // GLM takes a matrix column by column.
    return gpu::Mat3(1, 0, 0, 0, a.cos, a.sin, 0, -a.sin, a.cos) *
           gpu::Mat3(b.cos, 0, -b.sin, 0, 1, 0, b.sin, 0, b.cos) *
           gpu::Mat3(c.cos, c.sin, 0, -c.sin, c.cos, 0, 0, 0, 1);
}

gpu::Solid solidOf(const Shape& shape) {
    return {vectorOf(shape.centerMm), rotationOf(shape.rotationDeg), vectorOf(shape.halfAxesMm), shape.density};
}

std::vector<gpu::Solid> solidsOf(const Phantom& phantom) {
    std::vector<gpu::Solid> solids;
    for (const Shape& shape : phantom.shapes) {
        if (shape.enabled) solids.push_back(solidOf(shape));
    }
    return solids;
}

gpu::Detector detectorOf(const Scanner& scanner) {
    const Detector& detector = scanner.detector;
    return {detector.columns, detector.rows, detector.cellMm[0], detector.cellMm[1], detector.subsamples};
}

gpu::Pose poseOf(const Scanner& scanner, const ScanPosition& position) {
    const Turn turn = turnOf(position.angleDeg);
    const gpu::Vec3 out(turn.cos, turn.sin, 0);
    const gpu::Vec3 up(0, 0, 1);
    return {scanner.sourceToAxisMm * out + position.heightMm * up,
            -scanner.axisToDetectorMm * out + position.heightMm * up, gpu::Vec3(-turn.sin, turn.cos, 0), up};
}

bool isHelix(const Trajectory& trajectory) {
    return trajectory.pitchMm != 0 && trajectory.arcDeg != 0;
}

ScanPosition positionOfView(const Trajectory& trajectory, double view) {
    const int viewsInPass = trajectory.views / trajectory.passes;
    const double travelled = std::fmod(view, viewsInPass) / trajectory.views;
    return {trajectory.startDeg + trajectory.arcDeg * view / trajectory.views,
            trajectory.startZMm + trajectory.pitchMm * (trajectory.arcDeg / 360) * travelled};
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
    if (!isHelix(trajectory)) return {angleDeg, trajectory.startZMm};
    const double view = viewAtAngle(trajectory, angleDeg);
    if (view < 0 || view >= trajectory.views) {
        throw InputError("the angle {}° lies outside the helix, which runs from {}° to just short of {}°", angleDeg,
                         trajectory.startDeg, trajectory.startDeg + trajectory.arcDeg);
    }
    return {angleDeg, positionOfView(trajectory, view).heightMm};
}

ScannerFigures figuresOf(const Scanner& scanner) {
    const gpu::Detector detector = detectorOf(scanner);
    const double sourceToDetectorMm = scanner.sourceToAxisMm + scanner.axisToDetectorMm;
    const double magnification = sourceToDetectorMm / scanner.sourceToAxisMm;
    const double halfWidthMm = detector.widthMm() / 2;
    return {magnification, scanner.sourceToAxisMm * halfWidthMm / std::hypot(sourceToDetectorMm, halfWidthMm),
            detector.heightMm() / magnification,
            2 * glm::degrees(std::atan(detector.heightMm() / 2 / sourceToDetectorMm))};
}

}  // namespace phantomscope::app
