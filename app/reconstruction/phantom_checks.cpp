#include "app/reconstruction/phantom_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/reconstruction/scan_checks.h"
#include "app/shapes/scan_notes.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

/// How far from the axis a solid may reach: to a corner of the polygon whose sides touch it.
double radiusAroundAxis(const gpu::Solid& solid) {
    constexpr int sides = 32;
    double radiusMm = 0;
    for (int side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const gpu::Vec3 outward(std::cos(angle), std::sin(angle), 0);
        radiusMm = std::max(radiusMm, glm::dot(solid.centerMm, outward) + gpu::reachAlong(solid, outward));
    }
    return radiusMm / std::cos(std::numbers::pi / sides);
}

/// The first of the `outer` solids that reaches past the detector's side, in the rows that the volume needs.
std::optional<Shortfall> cutOffSolid(const gpu::Model& model, std::span<const std::size_t> outer,
                                     std::span<const std::string_view> names, const ScanPlan& plan) {
    const DetectorRows& rows = plan.rows();
    const Sides sides = sidesThatMatter(plan.layout(), plan.coverage()).size() == 1 ? Sides::Far : Sides::Both;
    for (std::size_t place = 0; place < plan.views().size(); ++place) {
        if (!plan.needs(place)) continue;
        const SelectedView& view = plan.views()[place];
        const auto solid = firstCutOffSideways(model, outer, rows.poseAt(view.position), rows.detector(), sides);
        if (!solid) continue;
        return Shortfall{
            fmt::format("the phantom is cut off sideways: in view {}, {} reaches past the detector's side", view.number,
                        names.empty() ? "it" : fmt::format("{:?}", names[*solid].substr(0, 60))),
            "widen the detector, or lower the magnification"};
    }
    return std::nullopt;
}

}  // namespace

ScannedObject objectOf(const gpu::Model& model, std::span<const std::string_view> names, const ScanPlan& plan) {
    const BeamLayout& layout = plan.layout();
    const double safeRadiusMm = plan.orbit().kind == Orbit::Kind::Other ? 0 : layout.radiusOf(layout.bothSidesMm());
    ScannedObject object{.lowestMm = HUGE_VAL, .highestMm = -HUGE_VAL};
    std::vector<std::size_t> outer;
    for (std::size_t index = 0; index < model.solids.size(); ++index) {
        const gpu::Solid& solid = model.solids[index];
        if (solid.density == 0) continue;
        const double reachMm = gpu::reachAlong(solid, {0, 0, 1});
        object.lowestMm = std::min(object.lowestMm, solid.centerMm.z - layout.levelMm - reachMm);
        object.highestMm = std::max(object.highestMm, solid.centerMm.z - layout.levelMm + reachMm);
        // Most of a large phantom's solids are small, and this loose bound spares them the tight one.
        const double mostMm = std::hypot(solid.centerMm.x, solid.centerMm.y) + glm::length(solid.halfAxesMm);
        if (mostMm < std::min(object.radiusMm, safeRadiusMm)) continue;
        const double radiusMm = radiusAroundAxis(solid);
        object.radiusMm = std::max(object.radiusMm, radiusMm);
        if (radiusMm > safeRadiusMm) outer.push_back(index);
    }
    if (const auto cutOff = outer.empty() ? std::nullopt : cutOffSolid(model, outer, names, plan))
        object.shortfalls.push_back(*cutOff);
    return object;
}

}  // namespace phantomscope::app
