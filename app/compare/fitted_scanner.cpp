#include "app/compare/fitted_scanner.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "app/scene/transforms.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// Sets what a list of poses does not hold, and moves the phantom by `shiftMm`.
Scene withDetectorAndPhantom(const MistakenScan& scan, const Mistakes& mistakes, const gpu::Vec3& shiftMm) {
    Scene scene = scan.scene();
    const gpu::Detector grid = scan.gridOf(mistakes);
    scene.scanner.beam = grid.beam;
    scene.scanner.detector.curveRadiusMm = grid.curveRadiusMm;
    for (double& sideMm : scene.scanner.detector.cellMm) sideMm *= cellScaleOf(mistakes);
    if (shiftMm == gpu::Vec3(0)) return scene;
    for (Shape& shape : scene.phantom.shapes) move(shape, shiftMm);
    return scene;
}

gpu::Pose storedPoseOf(const MistakenScan& scan, const Mistakes& mistakes, const SelectedView& view) {
    gpu::Pose pose = scan.poseOf(mistakes, view);
    if (mistakes.has(FlipColumns)) pose.right = -pose.right;
    if (mistakes.has(FlipRows)) pose.up = -pose.up;
    return pose;
}

}  // namespace

bool fitsInScene(CauseId id, bool isFlat) {
    if (id == FlipRows || id == FlipColumns) return isFlat;
    return id != Transposed && id != PhantomAxes && id != Transmission && id != OtherShape && id != RaysEndAtDetector;
}

Scene posedSceneWith(const MistakenScan& scan, const Mistakes& mistakes) {
    Scene scene = withDetectorAndPhantom(scan, mistakes, gpu::Vec3(0));
    std::vector<ListedPose> poses;
    for (const SelectedView& view : selectViews(scan.scene().scanner.trajectory, ":")) {
        const gpu::Pose pose = storedPoseOf(scan, mistakes, view);
        const std::array vectors{scene.scanner.beam == Beam::Cone ? pose.sourceMm : pose.direction,
                                 pose.detectorCenterMm, pose.right, pose.up};
        ListedPose& listed = poses.emplace_back();
        for (int part = 0; part < 12; ++part)
            listed[part] = tidy(vectors[part / 3][part % 3], glm::length(vectors[part / 3]));
    }
    scene.scanner.trajectory.anglesDeg.clear();
    scene.scanner.trajectory.poses = std::move(poses);
    return scene;
}

Scene sceneWith(const MistakenScan& scan, const Mistakes& mistakes) {
    const MistakenScanner& theirs = scan.scanner();
    if (theirs.hasPoses()) return posedSceneWith(scan, mistakes);
    // The scanner can stand higher, but its axis is always the scene's z.
    const gpu::Vec3 sidewaysMm(mistakes[Parameter::PhantomXMm], mistakes[Parameter::PhantomYMm], 0);
    Scene scene = withDetectorAndPhantom(scan, mistakes, sidewaysMm);
    Mistakes rest = mistakes.with(Wobble, 0);
    rest.setPhantomShiftMm(mistakes.phantomShiftMm() - sidewaysMm);

    // The first pose gives the gantry. An axis beside the central ray becomes another start and a turned detector.
    const gpu::Pose pose = storedPoseOf(scan, rest, {0, theirs.first()});
    double startDeg = theirs.positionOf(rest, theirs.first()).angleDeg;
    startDeg += glm::degrees(std::atan2(-rest[Parameter::AxisOffsetMm], theirs.gantryOf(rest).sourceToAxisMm));
    const gpu::Mat3 turn = rotationOf({0, 0, startDeg});
    const gpu::Mat3 toGantry = glm::transpose(gpu::Mat3(turn[1], turn[2], turn[0]));
    const gpu::Vec3 sourceMm = toGantry * pose.sourceMm;
    const gpu::Vec3 centerMm = toGantry * pose.detectorCenterMm;
    const double sizeMm = glm::length(sourceMm);
    Scanner& scanner = scene.scanner;
    scanner.sourceToAxisMm = tidy(sourceMm.z, sizeMm);
    scanner.axisToDetectorMm = tidy(-centerMm.z, sizeMm);
    scanner.detector.offsetMm = {tidy(centerMm.x, sizeMm), tidy(centerMm.y - sourceMm.y, sizeMm)};
    scanner.detector.rotationDeg = anglesOf(toGantry * gpu::Mat3(pose.right, pose.up, glm::cross(pose.right, pose.up)));

    Trajectory& trajectory = scanner.trajectory;
    const double factor = theirs.angleFactorOf(rest);
    trajectory.startZMm = tidy(sourceMm.y, sizeMm);
    trajectory.pitchMm = theirs.feedMmOf(rest) / factor + 0.0;
    for (double& angleDeg : trajectory.anglesDeg) angleDeg = startDeg + factor * (angleDeg - theirs.first().angleDeg);
    if (!trajectory.isList()) {
        trajectory.startDeg = startDeg;
        trajectory.arcDeg *= factor;
    }
    return scene;
}

}  // namespace phantomscope::app::diagnosis
