#include "app/reconstruction/orbit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <numeric>

#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app {
namespace {

constexpr double wholeTurn = 2 * std::numbers::pi;
constexpr double mostFlex = 0.05;
constexpr double mostTwistDeg = 5;
/// Each voxel looks at every sweep in every view.
constexpr std::size_t mostSweeps = 32;

void refuse(Orbit& orbit, std::string why) {
    orbit.kind = Orbit::Kind::Other;
    orbit.whyOther = std::move(why);
}

/// Parts the views of each pass at the gaps that their neighbours cannot bridge.
void findSweeps(Orbit& orbit, std::span<const int> passOf) {
    std::vector<Orbit::Stop>& stops = orbit.stops;
    std::vector<std::size_t> order(stops.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t view) { return std::pair(passOf[view], stops[view].angle); });
    const auto gapBefore = [&](std::size_t place) {
        const bool isFirst = place == 0 || place == order.size() || passOf[order[place]] != passOf[order[place - 1]];
        return isFirst ? HUGE_VAL : stops[order[place]].angle - stops[order[place - 1]].angle;
    };
    std::vector<double> gaps;
    gaps.reserve(order.size());
    for (std::size_t place = 0; place < order.size(); ++place) gaps.push_back(gapBefore(place));
    const double widest = std::min(std::max(glm::radians(10.0), 3 * quantileOf(gaps, 0.5)), wholeTurn / 6);
    const bool runsBack = stops.size() > 1 && stops[1].angle < stops[0].angle;
    for (std::size_t place = 0; place < order.size(); ++place) {
        Orbit::Stop& stop = stops[order[place]];
        const bool starts = gapBefore(place) > widest, ends = gapBefore(place + 1) > widest;
        stop.from = starts ? stop.angle - (ends ? 0 : gapBefore(place + 1) / 2)
                           : (stops[order[place - 1]].angle + stop.angle) / 2;
        stop.to = ends ? 2 * stop.angle - stop.from : (stop.angle + stops[order[place + 1]].angle) / 2;
        if (starts) orbit.sweeps.push_back({stop.from, stop.to, stop.heightMm - orbit.feedMm * stop.angle});
        orbit.sweeps.back().last = stop.to;
        stop.sweep = static_cast<int>(orbit.sweeps.size()) - 1;
        if (runsBack) std::swap(stop.from, stop.to);
    }
    orbit.kind = Orbit::Kind::Helix;
    if (orbit.sweeps.size() > mostSweeps)
        refuse(orbit, fmt::format("the helix has {} separate stretches", orbit.sweeps.size()));
}

void followTrajectory(Orbit& orbit, const Scanner& scanner, const ViewSelection& views) {
    const Trajectory& trajectory = scanner.trajectory;
    orbit.typical = poseOf(scanner, {});
    const double firstDeg = 360 * std::round(views.front().position.angleDeg / 360);
    std::vector<int> passOf;
    for (const SelectedView& view : views) {
        orbit.stops.push_back(
            {glm::radians(view.position.angleDeg - firstDeg), orbit.nearness(), view.position.heightMm});
        passOf.push_back(trajectory.isList() ? 0 : view.number / (trajectory.views / trajectory.passes));
    }
    const auto [lowest, highest] = std::ranges::minmax(orbit.stops, {}, &Orbit::Stop::heightMm);
    if (highest.heightMm - lowest.heightMm < 1e-6 * orbit.detector.cellHeightMm) return;
    orbit.feedMm = trajectory.pitchMm / wholeTurn;
    findSweeps(orbit, passOf);
}

/// The first view that differs too much from the typical one.
std::optional<std::size_t> strayViewOf(const Orbit& orbit, double mostRiseMm) {
    const gpu::Pose& typical = orbit.typical;
    const gpu::Vec3 mostShiftMm(mostFlex * glm::distance(typical.sourceMm, typical.detectorCenterMm),
                                mostFlex * orbit.detector.widthMm(), mostRiseMm);
    for (std::size_t view = 0; view < orbit.stops.size(); ++view) {
        const gpu::Pose pose = orbit.poseOnGantry(view);
        gpu::Vec3 shiftMm = glm::abs(pose.detectorCenterMm - typical.detectorCenterMm);
        if (orbit.detector.beam == Beam::Parallel) shiftMm.x = 0;
        const double alike = std::min(glm::dot(pose.right, typical.right), glm::dot(pose.up, typical.up));
        if (glm::any(glm::greaterThan(shiftMm, mostShiftMm)) || alike < std::cos(glm::radians(mostTwistDeg)) ||
            std::abs(pose.sourceMm.x - typical.sourceMm.x) > mostFlex * typical.sourceMm.x ||
            std::abs(pose.direction.z) > 1e-4)
            return view;
    }
    return std::nullopt;
}

/// The line of least squares through the sources' heights, by their angle: its slope, and its height at the angle 0.
Pair lineThrough(std::span<const Orbit::Stop> stops) {
    glm::dvec2 mean{}, moments{};
    for (const Orbit::Stop& stop : stops)
        mean += glm::dvec2(stop.angle, stop.heightMm) / static_cast<double>(stops.size());
    for (const Orbit::Stop& stop : stops)
        moments += (stop.angle - mean.x) * (glm::dvec2(stop.angle, stop.heightMm) - mean);
    const double slope = moments.x > 0 ? moments.y / moments.x : 0;
    return {slope, mean.y - slope * mean.x};
}

void followPoses(Orbit& orbit, const ViewSelection& views) {
    const bool isCone = orbit.detector.beam == Beam::Cone;
    orbit.isRigid = false;
    for (const gpu::Pose& pose : orbit.poses) {
        const gpu::Vec3 outward = isCone ? pose.sourceMm : -pose.direction;
        const double before = orbit.stops.empty() ? 0 : orbit.stops.back().angle;
        orbit.stops.push_back({before + std::remainder(std::atan2(outward.y, outward.x) - before, wholeTurn),
                               isCone ? 1 / std::max(std::hypot(outward.x, outward.y), 1e-6) : 0,
                               isCone ? pose.sourceMm.z : pose.detectorCenterMm.z});
    }
    orbit.typical = orbit.poseOnGantry(orbit.stops.size() / 2);
    const double mostRiseMm = std::max(mostFlex * orbit.detector.heightMm(), orbit.detector.cellHeightMm / 2);
    if (const auto stray = strayViewOf(orbit, mostRiseMm)) {
        return refuse(orbit, fmt::format("the poses lie on no circle or helix about the z axis, as view {} shows",
                                         views[*stray].number));
    }
    const auto [lowest, highest] = std::ranges::minmax(orbit.stops, {}, &Orbit::Stop::heightMm);
    if (highest.heightMm - lowest.heightMm <= mostRiseMm) return;
    const Pair line = lineThrough(orbit.stops);
    const auto isOff = [&](const Orbit::Stop& stop) {
        return std::abs(line[1] + line[0] * stop.angle - stop.heightMm) > mostRiseMm / 2;
    };
    if (line[0] == 0 || std::ranges::any_of(orbit.stops, isOff))
        return refuse(orbit, "the poses rise and fall, and lie on no helix");
    orbit.feedMm = line[0];
    findSweeps(orbit, std::vector<int>(views.size()));
    for (Orbit::Sweep& sweep : orbit.sweeps) sweep.heightMm = line[1];
}

}  // namespace

gpu::Pose Orbit::poseOnGantry(std::size_t view) const {
    const gpu::Mat3 back = rotationOf({0, 0, -glm::degrees(stops[view].angle)});
    const gpu::Vec3 riseMm(0, 0, stops[view].heightMm);
    const gpu::Pose& pose = poses[view];
    const bool isCone = detector.beam == Beam::Cone;
    return {isCone ? gpu::Vec3(1 / stops[view].nearness, 0, 0) : gpu::Vec3(), back * (pose.detectorCenterMm - riseMm),
            back * pose.right, back * pose.up, isCone ? gpu::Vec3() : back * pose.direction};
}

ViewSelection Orbit::withTrueAngles(ViewSelection views) const {
    for (std::size_t view = 0; view < views.size() && !isRigid; ++view)
        views[view].position.angleDeg = glm::degrees(stops[view].angle);
    return views;
}

Orbit orbitOf(const Scanner& scanner, const ViewSelection& views) {
    Orbit orbit{.detector = detectorOf(scanner)};
    for (const SelectedView& view : views) orbit.poses.push_back(poseOf(scanner, view.position));
    scanner.trajectory.poses.empty() ? followTrajectory(orbit, scanner, views) : followPoses(orbit, views);
    return orbit;
}

}  // namespace phantomscope::app
