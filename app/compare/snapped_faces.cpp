#include "app/compare/snapped_faces.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phantomscope::app::diagnosis {
namespace {

constexpr std::size_t mostSnappedSolids = 6;
/// Half the size of the coarsest voxels that are allowed for, in cells at the axis.
constexpr double mostSnapCells = 1.6;
/// No larger change of a size or a mass is put down to voxels.
constexpr double mostSnapShare = 0.06;

/// The two faces across each of the solid's axes that has flat ones along the grid.
Parameters flatFacesOf(const MistakenScan& scan, const gpu::Solid& solid) {
    Parameters faces;
    for (const int axis : scan.snappingAxesOf(solid)) {
        for (const int side : {0, 1})
            faces.push_back(static_cast<Parameter>(static_cast<int>(Parameter::FaceLowXMm) + 2 * axis + side));
    }
    return faces;
}

std::vector<std::size_t> largestSnappingSolids(const MistakenScan& scan) {
    const std::vector<gpu::Solid>& solids = scan.model().solids;
    std::vector<std::size_t> order(solids.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t solid) { return scan.snappingAxesOf(solids[solid]).empty(); });
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t solid) {
        const gpu::Vec3& halfMm = solids[solid].halfAxesMm;
        return halfMm.x * halfMm.y + halfMm.y * halfMm.z + halfMm.z * halfMm.x;
    });
    order.resize(std::min(order.size(), mostSnappedSolids));
    return order;
}

}  // namespace

double cellAtAxisMm(const MistakenScan& scan, const Mistakes& mistakes) {
    return scan.gridOf(mistakes).cellWidthMm * cellScaleOf(mistakes) /
           magnificationOf(scan.scanner().gantryOf(mistakes)) / phantomScaleOf(mistakes);
}

bool mayBeSnapping(const MistakenScan& scan, const Mistakes& mistakes, CauseId id) {
    if (mistakes.parametersOf(id).empty() || !scan.hasFacesAlongGrid()) return false;
    const double mostMm = mostSnapCells * cellAtAxisMm(scan, mistakes);
    if (id == CauseId::PhantomShift) return glm::length(mistakes.phantomShiftMm()) < mostMm;
    if (id == CauseId::ValueScale) return std::abs(mistakes[Parameter::ExtraGain]) < mostSnapShare;
    if (id != CauseId::SizeScale && id != CauseId::Distances) return false;
    const double zoom = scan.scanner().zoomOf(mistakes) / scan.scanner().zoomOf(mistakes.with(id, 0));
    return std::abs(zoom - 1) < std::min(mostSnapShare, 4 * mostSnapCells / scan.gridOf(mistakes).columns);
}

bool movesOnlyFlatFaces(const MistakenScan& scan, const Mistakes& mistakes) {
    const ShapeChange& change = mistakes.shapes.back();
    const std::vector<int> flat = scan.snappingAxesOf(scan.model().solids[change.solid]);
    if (change.kind != ShapeChange::Kind::Resized || flat.empty()) return false;
    const double cellMm = cellAtAxisMm(scan, mistakes);
    double flatMm = 0, steppedMm = 0;
    for (int axis = 0; axis < 3; ++axis) {
        double& largestMm = std::ranges::count(flat, axis) > 0 ? flatMm : steppedMm;
        largestMm = std::max(largestMm, std::abs(change.amounts[axis]));
    }
    return flatMm < mostSnapCells * cellMm && steppedMm < std::max(0.1 * cellMm, 0.3 * flatMm);
}

bool singleRaysRunAlongFaces(const MistakenScan& scan, const Mistakes& mistakes) {
    return scan.hasFacesAlongGrid() && scan.gridOf(mistakes).beam == Beam::Parallel;
}

double largestSnapMm(const Mistakes& mistakes) {
    double largest = 0;
    for (const SnappedFaces& solid : mistakes.snapped) {
        for (const double moveMm : solid.outwardMm) largest = std::max(largest, std::abs(moveMm));
    }
    return largest;
}

Mistakes withOnlyFlatFacesMoved(const MistakenScan& scan, Mistakes mistakes) {
    for (auto& [solid, outwardMm] : mistakes.snapped) {
        const std::vector<int> axes = scan.snappingAxesOf(scan.model().solids[solid]);
        for (int side = 0; side < 6; ++side) outwardMm[side] *= static_cast<double>(std::ranges::count(axes, side / 2));
    }
    return mistakes;
}

SnappedFaces& snappedFacesOf(Mistakes& mistakes, std::size_t solid) {
    std::vector<SnappedFaces>& all = mistakes.snapped;
    const auto found = std::ranges::find(all, solid, &SnappedFaces::solid);
    if (found == all.end()) return all.emplace_back(SnappedFaces{solid});
    std::rotate(found, found + 1, all.end());
    return all.back();
}

Mistakes withFacesSnapped(Level& level, Mistakes mistakes) {
    const MistakenScan& scan = level.scan();
    for (const std::size_t solid : largestSnappingSolids(scan)) {
        snappedFacesOf(mistakes, solid);
        mistakes = level.refine(mistakes, flatFacesOf(scan, scan.model().solids[solid]), 2).fit.mistakes;
    }
    const double mostMm = mostSnapCells * cellAtAxisMm(scan, mistakes);
    for (SnappedFaces& solid : mistakes.snapped) {
        for (double& moveMm : solid.outwardMm) moveMm = std::clamp(moveMm, -mostMm, mostMm);
    }
    return mistakes;
}

}  // namespace phantomscope::app::diagnosis
