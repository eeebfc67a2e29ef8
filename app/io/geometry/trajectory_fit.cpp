// Recovers distances, offsets and angles from the views' poses. Each guess is checked against every pose.
#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numeric>

#include "app/base/errors.h"
#include "app/io/geometry/geometry_formats.h"
#include "app/io/phantoms/file_frame.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

/// Loose enough for float32, and for six decimals. The first is a share of the scanner's size.
constexpr double placeTolerance = 2e-7;
constexpr double directionTolerance = 1e-5;

/// The angle and the height of each view's gantry.
struct Course {
    std::vector<double> anglesDeg;
    std::vector<double> heightsMm;
    double sizeMm = 0;

    double toleranceMm() const { return placeTolerance * sizeMm; }
    bool isLevel() const { return std::ranges::max(heightsMm) - std::ranges::min(heightsMm) <= toleranceMm(); }
};

/// A value that misses a short decimal only by a file's last digits is that decimal.
double rounded(double value, double magnitude) {
    const double brief = tidy(value, 1e6 * magnitude);
    return std::abs(brief - value) < 1e-12 * magnitude ? brief : tidy(value, magnitude);
}

Course courseOf(std::span<const gpu::Pose> poses, Beam beam) {
    // A parallel beam's detector may pass through the origin, and then gives the scanner no size.
    Course course{.sizeMm = beam == Beam::Parallel ? 100.0 : 0.0};
    for (const gpu::Pose& pose : poses) {
        const gpu::Vec3 out = beam == Beam::Cone ? pose.sourceMm : -pose.direction;
        const double angleDeg = angleDegOf(out.x, out.y);
        course.anglesDeg.push_back(rounded(angleDeg < -1e-4 ? angleDeg + 360 : angleDeg, 360));
        course.heightsMm.push_back(beam == Beam::Cone ? pose.sourceMm.z : pose.detectorCenterMm.z);
        course.sizeMm = std::max({course.sizeMm, glm::length(pose.sourceMm), glm::length(pose.detectorCenterMm)});
    }
    return course;
}

/// The scanner whose gantry, at the first view's angle and height, has that pose.
Scanner gantryOf(Scanner scanner, const gpu::Pose& pose, const Course& course) {
    const gpu::Mat3 turn = aboutZ(course.anglesDeg.front());
    const gpu::Mat3 frame(turn[1], turn[2], turn[0]);
    const gpu::Vec3 center = pose.detectorCenterMm * frame - gpu::Vec3(0, course.heightsMm.front(), 0);
    // What is far below the tolerance is the file's rounding.
    const auto lengthOf = [&](double valueMm) {
        return std::abs(valueMm) < course.toleranceMm() / 4 ? 0 : rounded(valueMm, course.sizeMm);
    };
    if (scanner.beam == Beam::Cone) scanner.sourceToAxisMm = lengthOf(glm::dot(pose.sourceMm, turn[0]));
    scanner.axisToDetectorMm = lengthOf(-center.z);
    scanner.detector.offsetMm = {lengthOf(center.x), lengthOf(center.y)};
    scanner.detector.rotationDeg =
        anglesOf(glm::transpose(frame) * gpu::Mat3(pose.right, pose.up, glm::cross(pose.right, pose.up)));
    for (double& angleDeg : scanner.detector.rotationDeg) angleDeg = rounded(angleDeg, 360);
    return scanner;
}

Trajectory evenSteps(const Course& course) {
    const std::vector<double>& angles = course.anglesDeg;
    const std::vector<double>& heights = course.heightsMm;
    const int views = static_cast<int>(angles.size());
    Trajectory trajectory{.views = views, .startDeg = angles[0], .startZMm = rounded(heights[0], course.sizeMm)};
    if (views == 1) return trajectory;
    // The first step counts the turns, and the last angle makes them exact.
    const double roughDeg = std::remainder(angles[1] - angles[0], 360) * (views - 1);
    const double stepDeg = (roughDeg + std::remainder(angles.back() - angles[0] - roughDeg, 360)) / (views - 1);
    trajectory.arcDeg = rounded(stepDeg * views, 3600);
    if (course.isLevel() || stepDeg == 0) return trajectory;

    int inPass = 1;
    while (inPass < views && std::abs(heights[inPass] - heights[0]) > course.toleranceMm()) ++inPass;
    if (inPass == 1 || views % inPass != 0) return trajectory;
    trajectory.passes = views / inPass;
    trajectory.pitchMm = rounded((heights[inPass - 1] - heights[0]) * 360 / (stepDeg * (inPass - 1)), course.sizeMm);
    return trajectory;
}

/// A helix's angles have lost their whole turns. From the lowest view up, each step is taken to be within half a
/// turn of `usualStepDeg`.
Trajectory listedAngles(const Course& course, double usualStepDeg) {
    const std::vector<double>& heights = course.heightsMm;
    Trajectory trajectory{.startZMm = rounded(heights[0], course.sizeMm), .anglesDeg = course.anglesDeg};
    if (course.isLevel()) return trajectory;
    std::vector<double>& angles = trajectory.anglesDeg;
    std::vector<std::size_t> order(angles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t view) { return heights[view]; });
    for (std::size_t rank = 1; rank < order.size(); ++rank) {
        double& angleDeg = angles[order[rank]];
        angleDeg += 360 * std::round((angles[order[rank - 1]] + usualStepDeg - angleDeg) / 360);
    }
    const double turnedDeg = angles[order.back()] - angles[order.front()];
    const double riseMm = heights[order.back()] - heights[order.front()];
    if (turnedDeg != 0) trajectory.pitchMm = rounded(riseMm * 360 / turnedDeg, course.sizeMm);
    const double shiftDeg = course.anglesDeg[0] - angles[0];
    for (double& angleDeg : angles) angleDeg = rounded(angleDeg + shiftDeg, 360);
    return trajectory;
}

/// How far the scanner puts a source or a detector's corner from where the poses do. Empty if that is too far.
std::optional<double> misfitMm(const Scanner& scanner, std::span<const gpu::Pose> poses, double toleranceMm) {
    const gpu::Detector detector = detectorOf(scanner);
    const bool cone = scanner.beam == Beam::Cone;
    double worstMm = 0;
    for (std::size_t view = 0; view < poses.size(); ++view) {
        const gpu::Pose& given = poses[view];
        const gpu::Pose ours = poseOf(scanner, positionOfView(scanner.trajectory, static_cast<double>(view)));
        const double apartMm = std::max(glm::distance(ours.detectorCenterMm, given.detectorCenterMm),
                                        cone ? glm::distance(ours.sourceMm, given.sourceMm) : 0);
        const double turned = std::max({glm::distance(ours.right, given.right), glm::distance(ours.up, given.up),
                                        cone ? 0 : glm::distance(ours.direction, given.direction)});
        if (!(apartMm <= toleranceMm && turned <= directionTolerance)) return std::nullopt;
        worstMm = std::max(worstMm, apartMm + turned * std::hypot(detector.widthMm(), detector.heightMm()) / 2);
    }
    return worstMm;
}

ListedPose listed(const gpu::Pose& pose, Beam beam) {
    const std::array vectors{beam == Beam::Cone ? pose.sourceMm : pose.direction, pose.detectorCenterMm, pose.right,
                             pose.up};
    ListedPose numbers{};
    for (std::size_t index = 0; index < vectors.size(); ++index) {
        std::ranges::copy(asTriple(tidy(vectors.at(index))), &numbers.at(3 * index));
    }
    return numbers;
}

}  // namespace

void fitTrajectory(Scanner& scanner, std::span<const gpu::Pose> poses, Notes& notes) {
    const Course course = courseOf(poses, scanner.beam);
    Scanner guess = gantryOf(scanner, poses.front(), course);
    if (guess.sourceToAxisMm >= 1e-6 && guess.axisToDetectorMm >= 0) {
        for (const Trajectory& trajectory :
             {evenSteps(course), listedAngles(course, 0), listedAngles(course, 180), listedAngles(course, -180)}) {
            guess.trajectory = trajectory;
            const std::optional<double> offMm = misfitMm(guess, poses, course.toleranceMm());
            if (!offMm) continue;
            if (*offMm > 1e-6) notes.push_back(fmt::format("the fit moves the views by up to {:.1g} mm", *offMm));
            scanner = std::move(guess);
            return;
        }
    }
    scanner.trajectory = {};
    for (const gpu::Pose& pose : poses) scanner.trajectory.poses.push_back(listed(pose, scanner.beam));
}

}  // namespace phantomscope::app
