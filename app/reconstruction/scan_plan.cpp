#include "app/reconstruction/scan_plan.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/reconstruction/covered_heights.h"
#include "app/reconstruction/scan_checks.h"

namespace phantomscope::app {
namespace {

using enum Orbit::Kind;

constexpr std::string_view fastHelix =
    "the helix rises too fast, or ends too soon, for every line of a slice to be measured";

void narrowTo(gpu::Field& field, const CoveredHeights& heights) {
    field = {field.radiusMm, static_cast<float>(heights.lowestMm), static_cast<float>(heights.highestMm), 0};
}

/// An iterative method needs a layout only to examine a stack, so an upright detector will do where the real one has
/// none.
BeamLayout layoutForChecks(Orbit orbit, const gpu::Volume& volume) {
    orbit.isRigid = true;
    orbit.feedMm = 0;
    try {
        return layOutBeam(orbit, volume, {});
    } catch (const InputError&) {
        orbit.detector.curveRadiusMm = 0;
        orbit.detector.beam = Beam::Parallel;
        orbit.typical = {{}, {}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}};
        return layOutBeam(orbit, volume, {});
    }
}

/// The first and the end of the axis plane's rows on which the voxels cast their shadows.
std::pair<int, int> rowsNeededFrom(const Orbit::Stop& stop, const BeamLayout& layout) {
    const gpu::FdkSetup& setup = layout.setup;
    const GridReach reach = reachOf(setup.grid);
    const double radiusMm = std::min<double>(reach.radiusMm, setup.field.radiusMm);
    const double spread = radiusMm * stop.nearness;
    if (setup.helix.feedMm == 0 || spread > 0.9) return {0, setup.plane.rows};
    const double halfSliceMm = std::abs(gpu::latticeOf(setup.grid).stepMm.z) / 2;
    const auto rowOf = [&](double heightMm, double outward) {
        const double upMm = heightMm + outward * halfSliceMm - (stop.heightMm - layout.levelMm);
        const double edgeMm = upMm / (1 - std::copysign(spread, upMm * outward)) +
                              outward * std::abs(setup.plane.slant) * radiusMm / (1 - spread);
        return static_cast<int>(std::clamp<double>(setup.plane.sourceRow + edgeMm * setup.plane.rowsPerMm + 2 * outward,
                                                   0, setup.plane.rows - 1));
    };
    return {rowOf(reach.lowestMm, -1), rowOf(reach.highestMm, 1) + 1};
}

}  // namespace

ScanPlan::ScanPlan(const Scene& scene, ViewSelection views, const gpu::Volume& volume, const MethodOptions& options)
    : options_(options),
      views_(std::move(views)),
      orbit_(orbitOf(scene.scanner, views_)),
      isNeeded_(views_.size(), true) {
    if (options.method == Method::Auto || options.method == Method::Fbp) {
        const std::string trouble = planBackprojection(volume);
        if (options.method == Method::Fbp && seesEverySide_ && !trouble.empty())
            throw InputError("{}, so filtered backprojection cannot be used; use {}", trouble,
                             setting(Option::Method, "sart", "tv"));
        if (options.method == Method::Auto) whyIterative_ = trouble;
        options_.method = whyIterative_.empty() ? Method::Fbp : Method::Sart;
    }
    if (method() == Method::Fbp) {
        rows_.emplace(scene.scanner, exposureOf(scene), layout_.firstRow, layout_.rows);
    } else {
        planIterations(scene, volume);
    }
    redundancy_.emplace(orbit_.withTrueAngles(views_), layout_);
}

std::string ScanPlan::planBackprojection(const gpu::Volume& volume) {
    if (orbit_.kind == Other) return orbit_.whyOther;
    try {
        layout_ = layOutBeam(orbit_, volume, options_);
    } catch (const InputError& error) {
        if (orbit_.kind == Circle && orbit_.isRigid) throw;
        return error.what();
    }
    if (orbit_.kind == Circle) return {};
    if (layout_.isOffset()) return "the helix has an offset detector";
    const CoveredHeights heights = heightsOfHelix(layout_);
    narrowTo(layout_.setup.field, heights);
    seesEverySide_ = heights.isComplete;

    const gpu::Helix& helix = layout_.setup.helix;
    const GridReach reach = reachOf(layout_.setup.grid);
    const double spread = std::min<double>(reach.radiusMm, fieldRadiusMm()) * helix.nearness;
    for (std::size_t view = 0; view < views_.size(); ++view) {
        const Orbit::Stop& stop = orbit_.stops[view];
        const double slackMm = spread * std::max(-helix.bottomMm, helix.topMm) +
                               std::abs(helix.feedMm * (stop.to - stop.from)) + (helix.topMm - helix.bottomMm) / 16 +
                               std::abs(gpu::latticeOf(volume).stepMm.z);
        const double heightMm = stop.heightMm - layout_.levelMm;
        isNeeded_[view] =
            heightMm + helix.topMm + slackMm > reach.lowestMm && heightMm + helix.bottomMm - slackMm < reach.highestMm;
    }
    return std::string(seesEverySide_ ? "" : fastHelix);
}

void ScanPlan::planIterations(const Scene& scene, const gpu::Volume& volume) {
    layout_ = layoutForChecks(orbit_, volume);
    if (orbit_.kind == Circle && layout_.setup.plane.nearness != static_cast<float>(orbit_.nearness())) {
        orbit_.kind = Other;
        layout_ = layoutForChecks(orbit_, volume);
    }
    if (orbit_.kind != Circle) {
        const CoveredHeights heights = heightsOfRays(orbit_, layout_);
        narrowTo(layout_.setup.field, heights);
        seesEverySide_ = heights.isComplete;
    }
    support_ = supportOf(orbit_, layout_, options_);
    gpu::IterativeSetup& setup = support_->setup;
    layout_.setup.field = setup.field;
    if (orbit_.kind == Circle && orbit_.isRigid) {
        gpu::Volume solved = setup.scan.volume;
        solved.centerMm.z += layout_.levelMm;
        const BeamLayout wider = layoutForChecks(orbit_, solved);
        const int first = std::min(wider.firstRow, layout_.firstRow);
        rows_.emplace(scene.scanner, exposureOf(scene), first,
                      std::max(wider.firstRow + wider.rows, layout_.firstRow + layout_.rows) - first);
    } else {
        rows_.emplace(scene.scanner, exposureOf(scene), 0, orbit_.detector.rows);
    }
    setup.scan.detector = rows_->detector();
    isNeeded_.assign(views_.size(), false);
    for (const std::size_t view : support_->views) {
        isNeeded_[view] = true;
        gpu::Pose& pose = setup.scan.poses.emplace_back(rows_->poseAt(views_[view].position));
        pose.sourceMm.z -= layout_.levelMm;
        pose.detectorCenterMm.z -= layout_.levelMm;
    }
}

gpu::FdkBatch ScanPlan::batchOf(std::size_t first, std::size_t count) const {
    gpu::FdkBatch batch{.weights = orbit_.kind == Helix ? redundancy_->measuredColumns(count)
                                                        : redundancy_->weightsOf(first, count)};
    const auto turnOf = [](double angle) {
        return gpu::Turn{static_cast<float>(angle), static_cast<float>(std::cos(angle)),
                         static_cast<float>(std::sin(angle))};
    };
    for (std::size_t view = first; view < first + count; ++view) {
        const Orbit::Stop& stop = orbit_.stops[view];
        const gpu::Turn turn = turnOf(stop.angle);
        const auto [firstRow, endRow] = rowsNeededFrom(stop, layout_);
        batch.views.push_back({turn.cos, turn.sin, static_cast<float>(stop.nearness),
                               static_cast<float>(stop.heightMm - layout_.levelMm), turnOf(stop.from), turnOf(stop.to),
                               stop.sweep, firstRow, endRow});
        if (orbit_.isRigid) continue;
        gpu::Pose pose = orbit_.poseOnGantry(view);
        pose.detectorCenterMm += rows_->riseMm() * pose.up;
        const gpu::Mat3 axes(pose.right, pose.up, glm::cross(pose.right, pose.up));
        const bool isCone = orbit_.detector.beam == Beam::Cone;
        batch.maps.push_back({-pose.detectorCenterMm * axes, gpu::Vec3(0, 1, 0) * axes, gpu::Vec3(0, 0, 1) * axes,
                              (isCone ? pose.sourceMm - pose.detectorCenterMm : pose.direction) * axes});
    }
    return batch;
}

Findings ScanPlan::findingsOn(const ScannedObject& object) const {
    std::optional<Shortfall> directions;
    if (!seesEverySide_) {
        directions = method() == Method::Fbp
                         ? Shortfall{std::string(fastHelix), "lower its pitch, or lengthen it", true}
                         : Shortfall{"a wedge of directions is missing, in part of the volume or in all of it",
                                     "use views from around the object", true};
    }
    return findingsOf(layout_, orbit_.kind == Circle ? &coverage() : nullptr, directions, object);
}

}  // namespace phantomscope::app
