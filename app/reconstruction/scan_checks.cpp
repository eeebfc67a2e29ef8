#include "app/reconstruction/scan_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <optional>

namespace phantomscope::app {
namespace {

/// The voxel of a line that lies deepest in the field, which is convex and round.
int deepestColumn(const gpu::FdkSetup& setup, int line) {
    const glm::vec3 first = setup.grid.centerOf(0, line);
    const glm::vec3 step = setup.grid.stepsMm[0];
    const gpu::Field& field = setup.field;
    const float spread = std::hypot(first.x, first.y) * field.narrowing;
    const float middleMm =
        (field.bottomMm + field.topMm + (std::abs(field.bottomMm) - std::abs(field.topMm)) * spread) / 2;
    const float column = glm::dot(glm::vec3(0, 0, middleMm) - first, step) / glm::dot(step, step);
    return static_cast<int>(std::clamp(std::round(column), 0.0F, static_cast<float>(setup.grid.columns - 1)));
}

std::optional<Shortfall> volumeOutsideBeam(const BeamLayout& layout) {
    const gpu::FdkSetup& setup = layout.setup;
    for (int line = 0; line < static_cast<int>(setup.grid.lines()); ++line) {
        if (setup.field.holds(setup.grid.centerOf(deepestColumn(setup, line), line))) return std::nullopt;
    }
    return Shortfall{
        fmt::format("no voxel lies in the beam, which covers z = {:.4g} to {:.4g} mm at the axis and "
                    "reaches {:.4g} mm from it",
                    layout.levelMm + setup.field.bottomMm, layout.levelMm + setup.field.topMm, setup.field.radiusMm),
        diagnostic("move the volume there with {}, or change {} or {}", Option::Center, Option::Size, Option::Voxel)};
}

std::optional<Shortfall> missingDirections(const BeamLayout& layout, const AngularCoverage& coverage, double radiusMm) {
    if (coverage.hasOneDirection())
        return Shortfall{"all the views are from one angle or its opposite", "use views from around the object"};
    const double nearness = layout.setup.plane.nearness;
    const double halfFan = std::asin(std::min(radiusMm, layout.radiusOf(layout.bothSidesMm())) * nearness);
    const double wedge = coverage.missingWedge(halfFan);
    if (wedge == 0) return std::nullopt;
    const std::vector<AngularCoverage::Arc>& sweeps = coverage.sweeps();
    const double neededDeg = glm::degrees(std::numbers::pi + 2 * halfFan);
    if (sweeps.size() == 1) {
        return Shortfall{fmt::format("a wedge of directions is missing: the scan covers {:.4g}°, and this object "
                                     "needs {:.4g}°",
                                     glm::degrees(sweeps[0].length), neededDeg),
                         "use a longer scan"};
    }
    return Shortfall{fmt::format("a wedge of {:.3g}° of directions is missing: the scan has {} holes, and the views "
                                 "opposite do not make up for them",
                                 glm::degrees(wedge), sweeps.size()),
                     fmt::format("use a scan that covers {:.4g}° without a hole", neededDeg)};
}

std::optional<Shortfall> shortOffsetScan(const BeamLayout& layout, const AngularCoverage& coverage) {
    const double bothSidesRadiusMm = layout.radiusOf(layout.bothSidesMm());
    if (coverage.sweeps().empty() || !layout.isOffset() || reachOf(layout.setup.grid).radiusMm <= bothSidesRadiusMm)
        return std::nullopt;
    return Shortfall{fmt::format("an offset detector needs a full turn: further than {:.4g} mm from the axis, this "
                                 "scan misses a wedge of directions",
                                 bothSidesRadiusMm),
                     diagnostic("use a full turn, or keep the object and the volume ({}, {}) within that radius",
                                Option::Size, Option::Voxel)};
}

/// A note, if the volume holds part of the object that not every view sees.
std::optional<std::string> objectBeyondBeam(const BeamLayout& layout, const ScannedObject& object) {
    const gpu::Field& field = layout.setup.field;
    const GridReach grid = reachOf(layout.setup.grid);
    const double spread = std::min<double>({object.radiusMm, grid.radiusMm, field.radiusMm}) * field.narrowing;
    const double bottomMm = field.bottomMm + std::abs(field.bottomMm) * spread;
    const double topMm = field.topMm - std::abs(field.topMm) * spread;
    if (std::max(object.lowestMm, grid.lowestMm) >= bottomMm && std::min(object.highestMm, grid.highestMm) <= topMm)
        return std::nullopt;
    return fmt::format(
        "the object is taller than the beam, which sees it from every side between z = {:.4g} and {:.4g} mm; the "
        "voxels beyond the beam are 0",
        layout.levelMm + bottomMm, layout.levelMm + topMm);
}

}  // namespace

Findings findingsOf(const BeamLayout& layout, const AngularCoverage* coverage,
                    const std::optional<Shortfall>& directions, const ScannedObject& object) {
    Findings findings{.notes = object.notes, .starvedCells = object.starvedCells};
    const std::optional<Shortfall> outside = volumeOutsideBeam(layout);
    if (outside) findings.shortfalls.push_back(*outside);
    const std::vector lacking = coverage == nullptr ? std::vector{directions}
                                                    : std::vector{missingDirections(layout, *coverage, object.radiusMm),
                                                                  shortOffsetScan(layout, *coverage)};
    for (const std::optional<Shortfall>& found : lacking) {
        if (found) findings.shortfalls.push_back({found->cause, found->remedy, true});
    }
    std::ranges::copy(object.shortfalls, std::back_inserter(findings.shortfalls));
    if (const auto note = objectBeyondBeam(layout, object); note && !outside) findings.notes.push_back(*note);
    if (object.starvedCells > 0) {
        findings.notes.push_back(
            fmt::format("no photon reached {} starved cell{}, so densities along those rays come out too low",
                        object.starvedCells, object.starvedCells == 1 ? "" : "s"));
    }
    return findings;
}

std::vector<int> sidesThatMatter(const BeamLayout& layout, const AngularCoverage& coverage) {
    if (!coverage.sweeps().empty() || layout.isCentered()) return {-1, 1};
    return {layout.farSide()};
}

}  // namespace phantomscope::app
