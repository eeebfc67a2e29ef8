#include "app/shapes/scan_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/scene/detector_rays.h"
#include "app/shapes/ray_probe.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t maxShapeViews = 400'000;
constexpr int raysAlongEdge = 96;

struct Sight {
    const gpu::Model& model;
    gpu::Pose pose;
    gpu::Detector detector;
    gpu::ViewFrame frame;
    Sides sides;
};

template <class Test>
bool anyAlongEdge(Test test) {
    for (int step = 0; step < raysAlongEdge; ++step) {
        if (test((step + 0.5) / raysAlongEdge)) return true;
    }
    return false;
}

bool holdsSource(const Sight& sight, std::size_t solid) {
    return !sight.frame.parallel &&
           gpu::contains(sight.model.solids[solid], sight.model.planes.data(), sight.pose.sourceMm);
}

bool isCutByDetector(const Sight& sight, std::size_t index) {
    const gpu::Solid& solid = sight.model.solids[index];
    const double ahead = glm::dot(solid.centerMm - sight.pose.detectorCenterMm, sight.frame.normal);
    const double reach = gpu::reachAlong(solid, sight.frame.normal);
    const double halfWidth = sight.detector.widthMm() / 2;
    const double radius = sight.detector.curveRadiusMm;
    if (ahead < -reach || ahead - reach > (radius > 0 ? halfWidth * halfWidth / (2 * radius) : 0)) return false;
    const RayProbe probe(sight.model, index, sight.pose, sight.detector);
    return anyAlongEdge([&](double share) { return probe.cutsColumn(probe.pointInBox(share, 0)[0]); });
}

bool isCutOffSideways(const Sight& sight, std::size_t solid) {
    const gpu::CellBox box = gpu::boundsOf(sight.model.solids[solid], sight.frame, sight.detector);
    if (box.rows() <= 0 || (box.firstColumn > 0 && box.endColumn < sight.detector.columns)) return false;
    const int far = sight.sides == Sides::Far ? farSideOf(sight.pose, sight.detector) : 0;
    if (box.columns() <= 0) return far != (box.endColumn <= 0 ? 1 : -1);
    const RayProbe probe(sight.model, solid, sight.pose, sight.detector);
    const double edge = sight.detector.widthMm() / 2;
    return anyAlongEdge([&](double share) {
        const double up = probe.pointInBox(0, share)[1];
        return (far != 1 && probe.shades({-edge, up})) || (far != -1 && probe.shades({edge, up}));
    });
}

/// Sideways is across the rotation axis, so a flat detector that lies on its side is looked at upright.
Sight sightOf(const gpu::Model& model, gpu::Pose pose, gpu::Detector detector, Sides sides) {
    if (detector.curveRadiusMm == 0 && std::abs(pose.right.z) > std::abs(pose.up.z)) {
        std::swap(pose.right, pose.up);
        std::swap(detector.columns, detector.rows);
        std::swap(detector.cellWidthMm, detector.cellHeightMm);
    }
    return {model, pose, detector, gpu::frameOf(pose, detector), sides};
}

struct Check {
    bool (*applies)(const Sight&, std::size_t);
    std::string_view before, after;  ///< Around the shape's name.
};

constexpr std::array checks{
    Check{holdsSource, "the source is inside ", "; what lies behind the source is left out"},
    Check{isCutByDetector, "the detector cuts ", "; what lies behind the detector still counts"},
    Check{isCutOffSideways, "the phantom is cut off sideways: ", " reaches past the detector's side"},
};

std::vector<std::string> notesFrom(std::span<const Check> wanted, const Scene& scene,
                                   std::span<const SelectedView> views) {
    const gpu::Model model = modelOf(scene.phantom);
    const gpu::Detector detector = detectorOf(scene.scanner);
    const std::vector<std::string_view> names = namesOfSolids(scene.phantom);
    const std::size_t stride = views.size() * names.size() / maxShapeViews + 1;

    std::vector<std::string> notes;
    for (const Check& check : wanted) {
        const std::size_t before = notes.size();
        for (std::size_t view = 0; view < views.size() && notes.size() == before; view += stride) {
            const Sight sight = sightOf(model, poseOf(scene.scanner, views[view].position), detector, Sides::Both);
            for (std::size_t solid = 0; solid < names.size() && notes.size() == before; ++solid) {
                if (!check.applies(sight, solid)) continue;
                notes.push_back(fmt::format("{}{}{:?}{}",
                                            views.size() > 1 ? fmt::format("in view {}, ", views[view].number) : "",
                                            check.before, names[solid].substr(0, 60), check.after));
            }
        }
    }
    return notes;
}

}  // namespace

std::vector<std::string> notesOn(const Scene& scene, std::span<const SelectedView> views) {
    return notesFrom(checks, scene, views);
}

std::vector<std::string> clearanceNotesOn(const Scene& scene, std::span<const SelectedView> views) {
    return notesFrom(std::span(checks).first(2), scene, views);
}

std::optional<std::size_t> firstCutOffSideways(const gpu::Model& model, std::span<const std::size_t> solids,
                                               const gpu::Pose& pose, const gpu::Detector& detector, Sides sides) {
    const Sight sight = sightOf(model, pose, detector, sides);
    const auto found = std::ranges::find_if(solids, [&](std::size_t solid) { return isCutOffSideways(sight, solid); });
    return found == solids.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string_view> namesOfSolids(const Phantom& phantom) {
    std::vector<std::string_view> names;
    for (const Shape& shape : phantom.shapes) {
        if (shape.enabled) names.push_back(shape.name);
    }
    return names;
}

}  // namespace phantomscope::app
