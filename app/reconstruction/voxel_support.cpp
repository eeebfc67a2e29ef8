#include "app/reconstruction/voxel_support.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/scene/detector_rays.h"

namespace phantomscope::app {
namespace {

constexpr double mostVoxelsAlongAnAxis = 16384;
/// Voxels are not made finer than this share of a cell, since no data could tell them apart.
constexpr double finestShareOfCell = 0.6;
/// A steeper ray may run along the object, so the volume then holds the whole beam.
constexpr double steepestSlope = 1;

/// What one view's beam reaches, from the rays along the detector's border.
struct BeamReach {
    std::vector<Ray> rays;
    double radiusMm = 0;  ///< Of the furthest ray from the z axis.
    double slope = 0;
    gpu::Vec3 middleMm{};  ///< Where the central ray comes nearest to the axis.
    double shrink = 1;     ///< From the detector to there.

    BeamReach(const gpu::Pose& pose, const gpu::Detector& detector) {
        for (const double across : {-0.5, 0.0, 0.5}) {
            for (const double up : {-0.5, 0.5}) {
                const Ray& ray = rays.emplace_back(
                    rayThrough(pose, detector, {across * detector.widthMm(), up * detector.heightMm()}));
                const double level = std::max(std::hypot(ray.direction.x, ray.direction.y), 1e-9);
                radiusMm = std::max(radiusMm, std::abs(glm::cross(ray.startMm, ray.direction).z) / level);
                slope = std::max(slope, std::abs(ray.direction.z) / level);
            }
        }
        const Ray central = rayThrough(pose, detector, {0, 0});
        const gpu::Vec3 counted = central.direction * gpu::Vec3(1, 1, slope > steepestSlope ? 1 : 0);
        const double alongMm = -glm::dot(central.startMm, counted) / glm::dot(counted, counted);
        middleMm = central.startMm + alongMm * central.direction;
        if (detector.beam == Beam::Cone)
            shrink = std::abs(alongMm) / glm::distance(pose.sourceMm, pose.detectorCenterMm);
    }

    /// Its bottom and top within this distance of the axis.
    Pair heightsWithin(double distanceMm) const {
        Pair heightsMm{HUGE_VAL, -HUGE_VAL};
        for (const Ray& ray : rays) {
            const glm::dvec2 level(ray.direction);
            const double nearestMm =
                ray.startMm.z - ray.direction.z * glm::dot(glm::dvec2(ray.startMm), level) / glm::dot(level, level);
            const double riseMm = distanceMm * std::abs(ray.direction.z) / glm::length(level);
            heightsMm = {std::min(heightsMm[0], nearestMm - riseMm), std::max(heightsMm[1], nearestMm + riseMm)};
        }
        return heightsMm;
    }
};

/// The steepest ray of a view that passes between these heights, within the radius.
double slopeBetween(const BeamReach& beam, const Pair& heightsMm, double radiusMm) {
    const Ray& any = beam.rays.front();
    const double nearestMm = std::hypot(any.startMm.x, any.startMm.y) - radiusMm;
    if (any.bothWays || nearestMm <= 0) return beam.slope;
    return std::min(
        beam.slope,
        std::max(std::abs(heightsMm[0] - any.startMm.z), std::abs(heightsMm[1] - any.startMm.z)) / nearestMm);
}

}  // namespace

VoxelSupport supportOf(const Orbit& orbit, const BeamLayout& layout, const MethodOptions& options) {
    const gpu::Detector& detector = orbit.detector;
    const gpu::Volume& wanted = layout.setup.grid;
    const gpu::Vec3 levelMm(0, 0, layout.levelMm);
    std::vector<BeamReach> beams;
    beams.reserve(orbit.poses.size());
    for (const gpu::Pose& pose : orbit.poses) beams.emplace_back(pose, detector);
    const double radiusMm = std::ranges::max(beams, {}, &BeamReach::radiusMm).radiusMm;
    const bool isUpright = std::ranges::max(beams, {}, &BeamReach::slope).slope <= steepestSlope;
    const BeamReach& typical = beams[beams.size() / 2];
    const gpu::Vec3 cellMm =
        typical.shrink * gpu::Vec3(detector.cellWidthMm, detector.cellWidthMm, detector.cellHeightMm);
    const double halfBeamMm = typical.shrink * std::max(detector.widthMm(), detector.heightMm()) / 2;

    gpu::Vec3 stepMm = glm::abs(wanted.stepsMm * gpu::Vec3(1));
    stepMm = glm::mix(stepMm, gpu::Vec3(wanted.voxelMm()), glm::equal(stepMm, gpu::Vec3(0)));
    VoxelSupport support{{.wanted = wanted,
                          .field = layout.setup.field,
                          .hasTotalVariation = options.method == Method::Tv,
                          .tvWeight = options.tvWeight}};
    gpu::IterativeSetup& setup = support.setup;
    if (options.hasThickSlices)
        setup.samplesAlongZ = static_cast<int>(std::clamp(std::ceil(stepMm.z / stepMm.x - 1e-6), 1.0, 64.0));
    const double halfSliceMm = stepMm.z / 2;
    stepMm.z /= setup.samplesAlongZ;
    const gpu::Vec3 anchorMm = wanted.centerOf(0, 0, 0) + gpu::Vec3(0, 0, stepMm.z / 2 - halfSliceMm);
    stepMm *= glm::ceil(
        glm::max(finestShareOfCell * cellMm, 2 * (isUpright ? radiusMm : halfBeamMm) / options.mostVoxelsASide) /
        stepMm);

    gpu::Vec3 leastMm(-radiusMm), mostMm(radiusMm);
    if (isUpright) {
        setup.radiusMm = radiusMm;
        setup.edgeMm = 1.5 * std::max(stepMm.z / 2, cellMm.z);
        const GridReach reach = reachOf(wanted);
        const Pair wantedMm{layout.levelMm + reach.lowestMm - halfSliceMm - setup.edgeMm,
                            layout.levelMm + reach.highestMm + halfSliceMm + setup.edgeMm};
        double slope = 0;
        Pair reachedMm{HUGE_VAL, -HUGE_VAL};
        for (std::size_t view = 0; view < beams.size(); ++view) {
            const Pair heightsMm = beams[view].heightsWithin(radiusMm);
            if (heightsMm[1] < wantedMm[0] || heightsMm[0] > wantedMm[1]) continue;
            support.views.push_back(view);
            slope = std::max(slope, slopeBetween(beams[view], wantedMm, radiusMm));
            reachedMm = {std::min(reachedMm[0], heightsMm[0]), std::max(reachedMm[1], heightsMm[1])};
        }
        if (support.views.empty()) reachedMm = wantedMm;
        leastMm.z = std::max(wantedMm[0] - 2 * radiusMm * slope, reachedMm[0]) - setup.edgeMm;
        mostMm.z = std::min(wantedMm[1] + 2 * radiusMm * slope, reachedMm[1]) + setup.edgeMm;
    } else {
        leastMm = mostMm = typical.middleMm;
        for (std::size_t view = 0; view < beams.size(); ++view) {
            support.views.push_back(view);
            leastMm = glm::min(leastMm, beams[view].middleMm - halfBeamMm);
            mostMm = glm::max(mostMm, beams[view].middleMm + halfBeamMm);
        }
    }
    if (orbit.kind != Orbit::Kind::Circle)
        setup.field.radiusMm =
            static_cast<float>(isUpright ? radiusMm : glm::length(glm::dvec2(glm::max(-leastMm, mostMm))));
    const gpu::Vec3 first = glm::floor((leastMm - levelMm - anchorMm) / stepMm + 0.5);
    const gpu::Vec3 last = glm::ceil((mostMm - levelMm - anchorMm) / stepMm - 0.5);
    const gpu::Vec3 size = last - first + 1.0;
    if (!(std::min({size.x, size.y, size.z}) >= 1 && std::max({size.x, size.y, size.z}) <= mostVoxelsAlongAnAxis))
        throw InputError("the beam passes through too many voxels to solve for; use a larger {}", Option::Voxel);
    setup.scan.volume = gpu::boxVolume(size, stepMm, anchorMm + (first + last) / 2.0 * stepMm);
    return support;
}

}  // namespace phantomscope::app
