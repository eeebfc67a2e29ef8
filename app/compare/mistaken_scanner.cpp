#include "app/compare/mistaken_scanner.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/io/images/stack_fit.h"

namespace phantomscope::app::diagnosis {
namespace {

/// From the source to the axis, and from the axis to the detector.
Pair distancesOf(const Scanner& ours, const Mistakes& mistakes) {
    const double source = ours.sourceToAxisMm;
    const double detector = ours.axisToDetectorMm;
    const double fittedSource = source * std::exp(mistakes[Parameter::LogSourceToAxis]);
    switch (mistakes.formOf(CauseId::Distances)) {
        case 0:
            return {source, detector};
        case form::detectorTooFar:
            return {source, source + detector};
        case form::detectorTooNear:
            return {source, detector - source};
        case form::exchangedAtAxis:
            return {detector, source};
        case form::exchangedAtSource:
            return {source + detector, -detector};
        case form::sourceMoved:
            return {fittedSource, detector};
        default:
            return {fittedSource,
                    (source + detector) * std::exp(mistakes[Parameter::LogSourceToDetector]) - fittedSource};
    }
}

/// A listed pose, turned about z and with its detector turned about its own centre.
gpu::Pose turnedPose(const gpu::Pose& pose, double aboutZDeg, const Triple& detectorDeg) {
    const gpu::Mat3 turn = rotationOf({0, 0, aboutZDeg});
    const gpu::Mat3 axes =
        turn * gpu::Mat3(pose.right, pose.up, glm::cross(pose.right, pose.up)) * rotationOf(detectorDeg);
    return {turn * pose.sourceMm, turn * pose.detectorCenterMm, axes[0], axes[1], turn * pose.direction};
}

Triple detectorTurnOf(const Mistakes& mistakes) {
    return {mistakes[Parameter::TiltDeg], mistakes[Parameter::SlantDeg], mistakes[Parameter::RollDeg]};
}

}  // namespace

double angleUnitOf(const Mistakes& mistakes) {
    const int how = mistakes.formOf(CauseId::Arc);
    if (how == form::degreesAsRadians) return glm::degrees(1.0);
    return how == form::radiansAsDegrees ? glm::radians(1.0) : 1;
}

double cellScaleOf(const Mistakes& mistakes) {
    return mistakes.formOf(CauseId::SizeScale) == form::plain ? 1 / mistakes.sizeScale() : 1;
}

double phantomScaleOf(const Mistakes& mistakes) {
    return mistakes.formOf(CauseId::SizeScale) == form::ofPhantom ? mistakes.sizeScale() : 1;
}

double sourceToDetectorMm(const Scanner& scanner) {
    return scanner.sourceToAxisMm + scanner.axisToDetectorMm;
}

double magnificationOf(const Scanner& scanner) {
    return scanner.beam == Beam::Cone ? sourceToDetectorMm(scanner) / scanner.sourceToAxisMm : 1;
}

MistakenScanner::MistakenScanner(const Scanner& scanner)
    : scanner_(scanner),
      gantry_{scanner.beam, scanner.sourceToAxisMm, scanner.axisToDetectorMm, scanner.detector,
              {},           scanner.focalSpotMm,    scanner.focalSamples},
      first_(positionOfView(scanner.trajectory, 0)) {
    if (!hasPoses() || scanner.beam != Beam::Cone) return;
    // The scene's distances do not apply to a list of poses. These serve as rough scales.
    const gpu::Pose pose = app::poseOf(scanner, first_);
    const double betweenMm = glm::distance(pose.sourceMm, pose.detectorCenterMm);
    gantry_.sourceToAxisMm = std::max(std::hypot(pose.sourceMm.x, pose.sourceMm.y), 0.01 * betweenMm);
    gantry_.axisToDetectorMm = betweenMm - gantry_.sourceToAxisMm;
}

Scanner MistakenScanner::gantryOf(const Mistakes& mistakes) const {
    Scanner gantry = gantry_;
    const auto [sourceMm, detectorMm] = distancesOf(gantry_, mistakes);
    gantry.sourceToAxisMm = sourceMm;
    gantry.axisToDetectorMm = detectorMm;
    if (mistakes.has(CauseId::OtherBeam)) gantry.beam = gantry.beam == Beam::Cone ? Beam::Parallel : Beam::Cone;
    std::ranges::transform(gantry.detector.rotationDeg, detectorTurnOf(mistakes), gantry.detector.rotationDeg.begin(),
                           std::plus());
    double& radiusMm = gantry.detector.curveRadiusMm;
    if (mistakes.formOf(CauseId::CurvedDetector) == form::plain && radiusMm > 0) {
        radiusMm = 0;
    } else if (mistakes.has(CauseId::CurvedDetector)) {
        radiusMm = (radiusMm > 0 ? radiusMm : sourceMm + detectorMm) * std::exp(mistakes[Parameter::LogRadius]);
    }
    return gantry;
}

double MistakenScanner::stepFactor(const Mistakes& mistakes, bool ofTable) const {
    const auto applies = [&](CauseId id) {
        return ofTable ? mistakes.formOf(id) == form::withTable : mistakes.has(id);
    };
    const double views = scanner_.trajectory.viewCount();
    return (applies(CauseId::ReversedTurn) ? -1 : 1) *
           (applies(CauseId::EndAngleRepeated) ? views / std::max(views - 1, 1.0) : 1) *
           (applies(CauseId::Arc) ? 1 + mistakes[Parameter::ExtraArc] : 1);
}

double MistakenScanner::angleFactorOf(const Mistakes& mistakes) const {
    return angleUnitOf(mistakes) * stepFactor(mistakes, false);
}

double MistakenScanner::feedMmOf(const Mistakes& mistakes) const {
    return scanner_.trajectory.pitchMm * stepFactor(mistakes, true) + mistakes[Parameter::ExtraPitchMm];
}

double MistakenScanner::zoomOf(const Mistakes& mistakes) const {
    return mistakes.sizeScale() * magnificationOf(gantryOf(mistakes)) / magnificationOf(gantry_);
}

double MistakenScanner::sourceDistanceRatioOf(const Mistakes& mistakes) const {
    return gantryOf(mistakes).sourceToAxisMm / phantomScaleOf(mistakes) / scanner_.sourceToAxisMm;
}

double MistakenScanner::turnsAt(const ScanPosition& position) const {
    const double pitchMm = scanner_.trajectory.pitchMm;
    if (hasPoses()) return 0;
    return pitchMm != 0 ? (position.heightMm - first_.heightMm) / pitchMm : (position.angleDeg - first_.angleDeg) / 360;
}

ScanPosition MistakenScanner::positionOf(const Mistakes& mistakes, const ScanPosition& ourPosition) const {
    ScanPosition position = ourPosition;
    const double pitchMm = scanner_.trajectory.pitchMm;
    // Each is our value plus a difference, so that a scan without mistakes is ours to the last bit.
    position.angleDeg += (angleUnitOf(mistakes) - 1) * first_.angleDeg + mistakes[Parameter::StartDeg] +
                         (angleFactorOf(mistakes) - 1) * (ourPosition.angleDeg - first_.angleDeg);
    position.heightMm += (feedMmOf(mistakes) - pitchMm) * turnsAt(ourPosition);
    if (mistakes.formOf(CauseId::Pitch) == form::aboutZero)
        position.heightMm += first_.heightMm * mistakes[Parameter::ExtraPitchMm] / pitchMm;
    return position;
}

gpu::Pose MistakenScanner::poseOf(const Mistakes& mistakes, const gpu::Detector& grid, const SelectedView& view) const {
    if (const auto own = mistakes.wobble.find(view.number); own != mistakes.wobble.end()) {
        Mistakes steady{mistakes.forms, mistakes.sizes};
        std::ranges::transform(steady.sizes.values, own->second.values, steady.sizes.values.begin(), std::plus());
        return poseOf(steady, grid, view);
    }
    const ScanPosition position = positionOf(mistakes, view.position);
    gpu::Pose pose = hasPoses() ? turnedPose(app::poseOf(scanner_, position),
                                             position.angleDeg - view.position.angleDeg, detectorTurnOf(mistakes))
                                : app::poseOf(gantryOf(mistakes), position);
    if (hasPoses() && mistakes.has(CauseId::Distances)) {
        pose.detectorCenterMm +=
            std::expm1(mistakes[Parameter::LogSourceToDetector]) * (pose.detectorCenterMm - pose.sourceMm);
    }
    const gpu::Vec3 side = rotationOf({0, 0, position.angleDeg})[1];
    const gpu::Vec3 moveMm = -mistakes[Parameter::AxisOffsetMm] * side - mistakes.phantomShiftMm();
    pose.sourceMm += moveMm;
    pose.detectorCenterMm += moveMm;
    // The picture moves one way when the detector moves the other.
    const Pair slideMm{-mistakes[Parameter::ShiftColumns] * grid.cellWidthMm * cellScaleOf(mistakes),
                       mistakes[Parameter::ShiftRows] * grid.cellHeightMm * cellScaleOf(mistakes)};
    return movedAlong(pose, mistakes.formOf(CauseId::DetectorShift) == form::straight ? 0 : grid.curveRadiusMm,
                      slideMm);
}

}  // namespace phantomscope::app::diagnosis
