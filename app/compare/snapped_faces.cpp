#include "app/compare/snapped_faces.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phantomscope::app::diagnosis {
namespace {

constexpr std::size_t mostSnappedSolids = 4;
/// Half the size of the coarsest voxels that are allowed for, in cells at the axis.
constexpr double mostSnapCells = 1.6;
/// No larger change of a size or a mass is put down to voxels.
constexpr double mostSnapShare = 0.06;

/// The two faces across each of the solid's axes that has flat ones along the grid.
Parameters facesOf(const MistakenScan& scan, const gpu::Solid& solid) {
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

double largestSnapMm(const Mistakes& mistakes) {
    double largest = 0;
    for (const SnappedFaces& solid : mistakes.snapped) {
        for (const double moveMm : solid.outwardMm) largest = std::max(largest, std::abs(moveMm));
    }
    return largest;
}

std::optional<Fit> withFacesSnapped(Level& level, const Mistakes& mistakes) {
    const MistakenScan& scan = level.scan();
    Fit fit{mistakes};
    if (mistakes.snapped.empty()) {
        for (const std::size_t solid : largestSnappingSolids(scan)) fit.mistakes.snapped.push_back({solid});
    }
    // A fit moves the faces of the last solid in the list, so each takes that place in turn.
    for (std::size_t turn = 0; turn < 2 * fit.mistakes.snapped.size(); ++turn) {
        std::vector<SnappedFaces>& snapped = fit.mistakes.snapped;
        std::ranges::rotate(snapped, snapped.begin() + 1);
        Parameters free = facesOf(scan, scan.model().solids[snapped.back().solid]);
        std::ranges::copy(scan.parametersOf(fit.mistakes), std::back_inserter(free));
        fit = level.refine(fit.mistakes, free, 2).fit;
    }
    if (fit.mistakes.snapped.empty() || largestSnapMm(fit.mistakes) > mostSnapCells * cellAtAxisMm(scan, mistakes))
        return std::nullopt;
    return fit;
}

}  // namespace phantomscope::app::diagnosis
