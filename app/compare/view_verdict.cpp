#include "app/compare/view_verdict.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::app::diagnosis {
namespace {

/// Fewer than one count in 10¹¹ lies further from its mean than this many standard deviations.
constexpr double mostDeviations = 7;

double errorAt(const ViewPair& pair, int column, int row) {
    const std::size_t cell = static_cast<std::size_t>(row) * pair.ours.columns + column;
    return std::isfinite(pair.theirs.cells[cell]) ? std::abs(pair.theirs.cells[cell] - pair.ours.cells[cell]) : 0;
}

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

/// Whether most cells around this one are within the bound.
bool isIsolated(const ViewPair& pair, int column, int row, double bound) {
    int balance = 0;
    for (int y = std::max(row - 2, 0); y < std::min(row + 3, pair.ours.rows); ++y) {
        for (int x = std::max(column - 2, 0); x < std::min(column + 3, pair.ours.columns); ++x)
            balance += errorAt(pair, x, y) > bound ? -1 : 1;
    }
    return balance > 0;
}

}  // namespace

std::optional<std::uint64_t> excusedCellsOf(const ViewPair& pair, std::span<const GrazingRays> rays, double bound,
                                            const gpu::Exposure& exposure) {
    std::uint64_t excused = 0;
    for (int row = 0; row < pair.ours.rows; ++row) {
        for (int column = 0; column < pair.ours.columns; ++column) {
            if (errorAt(pair, column, row) <= bound) continue;
            const ValueRange exact = rangeOverSpot(rays, column, row);
            // Back ends round a cell's mean differently, so here and there the same seed draws another count.
            if (exposure.photons > 0 && exact.most - exact.least <= bound && !isIsolated(pair, column, row, bound))
                return std::nullopt;
            const auto cell = static_cast<std::uint32_t>(row * pair.ours.columns + column);
            const ValueRange range = reportedOf(exact, exposure, cell);
            const double value = pair.theirs.cells[cell];
            if (value < range.least - bound || value > range.most + bound) return std::nullopt;
            ++excused;
        }
    }
    return excused;
}

}  // namespace phantomscope::app::diagnosis
