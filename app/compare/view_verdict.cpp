#include "app/compare/view_verdict.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::app::diagnosis {
namespace {

/// Fewer than one count in 10¹¹ lies further from its mean than this many standard deviations.
constexpr double mostDeviations = 7;

/// The mean of the ranges from each point of the focal spot.
ValueRange rangeOverSpot(std::span<const GrazingRays> rays, int column, int row) {
    ValueRange mean = rays.front().rangeOf(column, row);
    for (std::size_t point = 1; point < rays.size(); ++point)
        mean = rays[point].blend(mean, rays[point].rangeOf(column, row), 1 / static_cast<double>(point + 1));
    return mean;
}

/// The line integrals that this cell may report for these.
ValueRange reportedOf(const ValueRange& range, const gpu::Exposure& exposure, std::uint32_t cell) {
    const double gain = gpu::gainOfCell(exposure, cell);
    // Behind matter, the photons that an integrating cell sums may be twice as hard as in the open beam.
    const double quantum = exposure.openVariance > 1 ? 2 * exposure.openVariance : 1;
    const auto reported = [&](double lineIntegral, double sign) {
        if (exposure.photons == 0 || gain == 0)
            return gpu::exposed({lineIntegral, lineIntegral}, exposure, exposure.law, 0, cell);
        const double mean = exposure.photons * exposure.law.transmissionOf(lineIntegral);
        const double spread = gain * (std::sqrt(mean * quantum) + 2 * quantum) + exposure.electronicNoise;
        return exposure.law.lineIntegralOfCount(gain * mean + sign * mostDeviations * spread, exposure.photons);
    };
    return {reported(range.least, 1), reported(range.most, -1)};
}

}  // namespace

std::optional<std::uint64_t> excusedCellsOf(const ViewPair& pair, std::span<const GrazingRays> rays, double bound,
                                            const gpu::Exposure& exposure) {
    const auto isExcused = [&, columns = pair.ours.size().columns](const gpu::Outlier& cell) {
        const ValueRange exact = rangeOverSpot(rays, cell.index % columns, cell.index / columns);
        // Back ends round a cell's mean differently, so here and there the same seed draws another count.
        if (exposure.photons > 0 && exact.most - exact.least <= bound && !cell.isIsolated) return false;
        const ValueRange range = reportedOf(exact, exposure, cell.index);
        return !(cell.value < range.least - bound || cell.value > range.most + bound);
    };
    // A view that fails does so in nearly any of them, so a few are tried first.
    for (int capacity = 256;;) {
        const gpu::List<gpu::Outlier> list(pair.ours.workspace(), capacity);
        runOver(pair.ours, gpu::ListOutliers{pair.cells(), bound, list.listing()});
        if (!std::ranges::all_of(list.entries(), isExcused)) return std::nullopt;
        const int found = list.found();
        if (found <= capacity) return found;
        capacity = found;
    }
}

}  // namespace phantomscope::app::diagnosis
