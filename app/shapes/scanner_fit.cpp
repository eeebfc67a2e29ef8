#include "app/shapes/scanner_fit.h"

#include "app/base/errors.h"
#include "app/scene/detector_rays.h"
#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/transforms.h"
#include "gpu/math/solids.h"

#include <numbers>

namespace phantomscope::app {
namespace {

/// The upright cylinder about the axis that holds the phantom, wherever it swings.
struct Envelope {
    double radiusMm = 0, lowestMm = HUGE_VAL, highestMm = -HUGE_VAL;
};

Envelope envelopeOf(const Phantom& phantom) {
    constexpr int directions = 48;
    std::array<gpu::Vec3, directions> outward{};
    for (int step = 0; step < directions; ++step) outward.at(step) = rotationOf({0, 0, 360.0 * step / directions})[0];
    Envelope all;
    for (const Shape& shape : phantom.shapes) {
        if (!shape.enabled) continue;
        gpu::Solid solid = solidOf(shape);
        solid.halfAxesMm *= 1.0 + glm::abs(vectorOf(shape.motion.swell));
        const auto reach = [&](const gpu::Vec3& way) {
            return glm::dot(solid.centerMm, way) + gpu::reachAlong(solid, way) +
                   std::abs(glm::dot(vectorOf(shape.motion.shiftMm), way));
        };
        for (const gpu::Vec3& way : outward) all.radiusMm = std::max(all.radiusMm, reach(way));
        all.lowestMm = std::min(all.lowestMm, -reach({0, 0, -1}));
        all.highestMm = std::max(all.highestMm, reach({0, 0, 1}));
    }
    return all;
}

/// To so many digits.
double roundedUp(double value, int digits) {
    const double unit = std::pow(10, std::floor(std::log10(value)) + 1 - digits);
    return tidy(std::ceil(value / unit - 1e-9) * unit);
}

/// The radius that lies between the detector's two sides in every view. It is negative if the axis does not.
double radiusSeenBy(const Scanner& scanner) {
    const gpu::Detector detector = detectorOf(scanner);
    const int views = scanner.trajectory.poses.empty() ? 1 : scanner.trajectory.viewCount();
    double radiusMm = HUGE_VAL;
    for (int view = 0; view < views; view += views / 200 + 1) {
        const gpu::Pose pose = poseOf(scanner, positionOfView(scanner.trajectory, view));
        for (const double up : {-0.5, 0.5}) {
            const auto missMm = [&](double side) {
                const Ray ray = rayThrough(pose, detector, {side * detector.widthMm(), up * detector.heightMm()});
                return glm::cross(ray.startMm, ray.direction).z / std::hypot(ray.direction.x, ray.direction.y);
            };
            const auto [least, most] = std::minmax({missMm(-0.5), missMm(0.5)});
            radiusMm = std::min({radiusMm, -least, most});
        }
    }
    return radiusMm;
}

void fitCells(Scanner& scanner, double radiusMm) {
    Pair& cellMm = scanner.detector.cellMm;
    const double aspect = cellMm[1] / cellMm[0];
    for (double widthMm = 1e-6; widthMm < 1e7; widthMm = roundedUp(1.005 * widthMm, 3)) {
        // No detector is narrower than the field, unless it stands between the source and the axis.
        if (widthMm * scanner.detector.columns < radiusMm / 8) continue;
        cellMm = {widthMm, aspect == 1 ? widthMm : roundedUp(widthMm * aspect, 3)};
        if (radiusSeenBy(scanner) >= radiusMm) return;
    }
    throw InputError("no size of cell lets these views see the phantom's whole width; move the source further from it");
}

/// Keeps the feed, the views in a turn, and the passes.
void fitHelix(Trajectory& helix, const Envelope& phantom) {
    const double viewsPerTurn = helix.views * 360 / std::abs(helix.arcDeg);
    const double turns = std::ceil(4 * (phantom.highestMm - phantom.lowestMm) / std::abs(helix.pitchMm)) / 4 + 1;
    helix.arcDeg = std::copysign(std::min(360 * turns * helix.passes, 1e7), helix.arcDeg);
    helix.views = helix.passes * static_cast<int>(std::clamp<double>(viewsPerTurn * turns, 1,
                                                                     std::floor(1.0 * maxViews / helix.passes)));
    helix.startZMm = tidy(
        (phantom.lowestMm + phantom.highestMm - helix.pitchMm * helix.arcDeg / 360 / helix.passes) / 2, helix.pitchMm);
}

void fitRows(Scanner& scanner, const Envelope& phantom) {
    Detector& detector = scanner.detector;
    const double middleMm = scanner.trajectory.startZMm;
    const double reachMm = std::max(phantom.highestMm - middleMm, middleMm - phantom.lowestMm);
    const double nearer = scanner.beam == Beam::Cone ? 1 - phantom.radiusMm / scanner.sourceToAxisMm : 1;
    const double rows = 2 * std::ceil(detector.rows * reachMm / nearer / figuresOf(scanner).coverageMm);
    // A long object is scanned in part, as on a real scanner.
    detector.rows = static_cast<int>(std::max<double>(detector.rows, std::min<double>(rows, detector.columns)));
}

}  // namespace

Scanner fittedScanner(const Scene& scene) {
    const Envelope phantom = envelopeOf(scene.phantom);
    if (phantom.radiusMm == 0) throw InputError("no shape is switched on, so there is nothing to fit the scanner to");
    Scene fitted = scene.withoutShapes();
    Scanner& scanner = fitted.scanner;
    if (scanner.trajectory.poses.empty()) {
        const double spanMm = scanner.sourceToAxisMm + scanner.axisToDetectorMm;
        const auto keepClear = [](double& mm, double leastMm) {
            mm = mm < leastMm ? std::min(roundedUp(leastMm, 2), 1e7) : mm;
        };
        if (scanner.beam == Beam::Cone) keepClear(scanner.sourceToAxisMm, 2 * phantom.radiusMm);
        // At 0 the detector is meant to pass through the axis.
        if (scanner.axisToDetectorMm > 0) keepClear(scanner.axisToDetectorMm, 1.15 * phantom.radiusMm);
        scanner.detector.curveRadiusMm =
            tidy(scanner.detector.curveRadiusMm * (scanner.sourceToAxisMm + scanner.axisToDetectorMm) / spanMm);
    }
    fitCells(scanner, 1.05 * phantom.radiusMm);
    if (isHelix(scanner.trajectory)) {
        const double growth = figuresOf(scanner).coverageMm / figuresOf(scene.scanner).coverageMm;
        double& feedMm = scanner.trajectory.pitchMm;
        feedMm = std::copysign(std::min(roundedUp(std::abs(feedMm) * growth, 3), 1e7), feedMm);
        fitHelix(scanner.trajectory, phantom);
    } else if (scanner.trajectory.poses.empty() && 4 * scanner.detector.rows >= scanner.detector.columns) {
        fitRows(scanner, phantom);
    }
    checkTogether(fitted);
    return scanner;
}

ScanPath pathOf(const Trajectory& trajectory) {
    return trajectory.isList() ? ScanPath::List : trajectory.pitchMm != 0 ? ScanPath::Helix : ScanPath::Circle;
}

Trajectory trajectoryAs(ScanPath path, const Scene& scene) {
    const Trajectory& now = scene.scanner.trajectory;
    if (path == pathOf(now)) return now;
    if (path == ScanPath::List) {
        Trajectory list = now;
        for (int view = 0; view < now.views; ++view) {
            const ScanPosition position = positionOfView(now, view);
            if (now.passes == 1 || now.pitchMm == 0) {
                list.anglesDeg.push_back(tidy(position.angleDeg));
                continue;
            }
            // Angles alone cannot say that the table goes back.
            const gpu::Pose pose = poseOf(scene.scanner, position);
            const gpu::Mat3 rest(pose.detectorCenterMm, pose.right, pose.up);
            ListedPose& listed = list.poses.emplace_back();
            for (int number = 0; number < 12; ++number)
                listed.at(number) = number >= 3                        ? rest[number / 3 - 1][number % 3]
                                    : scene.scanner.beam == Beam::Cone ? pose.sourceMm[number]
                                                                       : pose.direction[number];
        }
        return list;
    }
    const double turns = now.isList() ? 1 : std::max(std::abs(now.arcDeg) / 360, 1.0);
    Trajectory made{std::max(static_cast<int>(std::lround(now.viewCount() / turns)), 1), now.startDeg};
    if (path == ScanPath::Circle) return made;
    made.pitchMm = std::min(roundedUp(std::max(figuresOf(scene.scanner).coverageMm, 1e-6), 3), 1e7);
    const Envelope phantom = envelopeOf(scene.phantom);
    fitHelix(made, phantom.radiusMm > 0 ? phantom : Envelope{0, 0, 0});
    return made;
}

}  // namespace phantomscope::app
