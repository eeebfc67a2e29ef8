#include "app/reconstruction/covered_heights.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "app/scene/detector_rays.h"

namespace phantomscope::app {
namespace {

/// A line with less than this rests on the detector's very edge, where its weights change too quickly.
constexpr float leastClaims = 0.02F;

/// Tries even steps between the two heights, and then finds the ends by bisection.
CoveredHeights heightsWhere(double lowestMm, double highestMm, const std::function<bool(double)>& isCovered) {
    constexpr int steps = 48;
    const double stepMm = (highestMm - lowestMm) / steps;
    std::vector<int> covered;
    for (int step = 0; step <= steps; ++step) {
        if (isCovered(lowestMm + step * stepMm)) covered.push_back(step);
    }
    // Near an end, the turn of a helix may make the cover come and go once.
    if (covered.empty() || std::ssize(covered) + 2 < covered.back() - covered.front() + 1)
        return {lowestMm, highestMm, false};
    const auto edgeBeyond = [&](int step, double outwardMm) {
        double insideMm = lowestMm + step * stepMm;
        for (int halving = 0; halving < 6; ++halving) {
            outwardMm /= 2;
            if (isCovered(insideMm + outwardMm)) insideMm += outwardMm;
        }
        return insideMm;
    };
    return {edgeBeyond(covered.front(), -stepMm), edgeBeyond(covered.back(), stepMm), true};
}

bool spansHalfATurn(std::span<const Eigen::Vector3d> directions) {
    if (directions.size() < 4) return false;
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    for (const Eigen::Vector3d& direction : directions) moments += direction * direction.transpose();
    const Eigen::Matrix3d axes = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(moments).eigenvectors();
    std::vector<double> angles;
    for (const Eigen::Vector3d& direction : directions)
        angles.push_back(
            std::fmod(glm::degrees(std::atan2(direction.dot(axes.col(1)), direction.dot(axes.col(2)))) + 360, 180));
    std::ranges::sort(angles);
    double widest = angles.front() + 180 - angles.back();
    for (std::size_t index = 1; index < angles.size(); ++index)
        widest = std::max(widest, angles[index] - angles[index - 1]);
    // Few but even views leave no wedge. Those of other turns, and opposite ones, may fall together.
    const auto degrees =
        std::ranges::unique(angles, {}, [](double angle) { return std::round(angle); }).begin() - angles.begin();
    return widest <= std::clamp(1.5 * 360 / static_cast<double>(degrees), 10.0, 60.0);
}

}  // namespace

CoveredHeights heightsOfHelix(const BeamLayout& layout) {
    const gpu::FdkSetup& setup = layout.setup;
    gpu::Helix helix = setup.helix;
    helix.sweeps = setup.sweeps.data();
    const auto radiusMm = static_cast<float>(std::min<double>(reachOf(setup.grid).radiusMm, setup.field.radiusMm));
    const auto turnOf = [](int step, int steps) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / static_cast<float>(steps);
        return gpu::Turn{angle, std::cos(angle), std::sin(angle)};
    };
    std::vector<gpu::HelixPlane> planes;
    for (int point = 0; point < 12; ++point) {
        for (int source = 0; source < 60; ++source)
            planes.emplace_back(helix, turnOf(source, 60), radiusMm * turnOf(point, 12).cos,
                                radiusMm * turnOf(point, 12).sin);
    }
    std::vector<double> endsMm;
    for (const gpu::HelixSweep& sweep : setup.sweeps) {
        for (const float angle : {sweep.first, sweep.last}) endsMm.push_back(sweep.heightMm + helix.feedMm * angle);
    }
    return heightsWhere(std::ranges::min(endsMm) + helix.bottomMm, std::ranges::max(endsMm) + helix.topMm,
                        [&](double heightMm) {
                            return std::ranges::all_of(planes, [&](const gpu::HelixPlane& plane) {
                                return plane.allClaimsAt(static_cast<float>(heightMm)) > leastClaims;
                            });
                        });
}

CoveredHeights heightsOfRays(const Orbit& orbit, const BeamLayout& layout) {
    const gpu::Detector& detector = orbit.detector;
    const gpu::Volume& grid = layout.setup.grid;
    const auto isCovered = [&](double heightMm) {
        const gpu::Vec3 pointMm(grid.centerMm.x, grid.centerMm.y, layout.levelMm + heightMm);
        std::vector<Eigen::Vector3d> directions;
        for (const gpu::Pose& pose : orbit.poses) {
            const std::optional<Pair> shadow = shadowOf(pose, detector, pointMm);
            if (!shadow || std::abs((*shadow)[0]) > detector.widthMm() / 2 ||
                std::abs((*shadow)[1]) > detector.heightMm() / 2)
                continue;
            const gpu::Vec3 along =
                detector.beam == Beam::Cone ? glm::normalize(pointMm - pose.sourceMm) : pose.direction;
            directions.emplace_back(along.x, along.y, along.z);
        }
        return spansHalfATurn(directions);
    };
    const GridReach reach = reachOf(grid);
    const double marginMm = std::abs(gpu::latticeOf(grid).stepMm.z) / 2 + 1e-3 * grid.voxelMm();
    return heightsWhere(reach.lowestMm - marginMm, reach.highestMm + marginMm, isCovered);
}

}  // namespace phantomscope::app
