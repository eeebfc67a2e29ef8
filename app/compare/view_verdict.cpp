#include "app/compare/view_verdict.h"

#include <algorithm>
#include <cmath>

#include "gpu/beer_lambert.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Fewer than one count in 10¹¹ lies further from its mean than this many standard deviations.
constexpr double mostDeviations = 7;

double errorAt(const ViewPair& pair, int column, int row) {
    const std::size_t cell = static_cast<std::size_t>(row) * pair.ours.columns + column;
    return std::isfinite(pair.theirs.cells[cell]) ? std::abs(pair.theirs.cells[cell] - pair.ours.cells[cell]) : 0;
}

/// The line integrals that Poisson noise may make of these.
ValueRange withNoise(const ValueRange& range, const Exposure& exposure) {
    const auto noisy = [&](double lineIntegral, double sign) {
        const double mean = exposure.photons * gpu::transmissionOf(lineIntegral, exposure.attenuationPerMm);
        const double count = mean + sign * mostDeviations * (std::sqrt(mean) + 2);
        return gpu::lineIntegralOfCount(count, exposure.photons, exposure.attenuationPerMm);
    };
    return {noisy(range.least, 1), noisy(range.most, -1)};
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

std::optional<std::uint64_t> excusedCellsOf(const ViewPair& pair, const GrazingRays& rays, double bound,
                                            const Exposure* noise) {
    std::uint64_t excused = 0;
    for (int row = 0; row < pair.ours.rows; ++row) {
        for (int column = 0; column < pair.ours.columns; ++column) {
            if (errorAt(pair, column, row) <= bound) continue;
            ValueRange range = rays.rangeOf(column, row);
            if (noise != nullptr) {
                // Back ends round a cell's mean differently, so here and there the same seed draws another count.
                if (range.most - range.least <= bound && !isIsolated(pair, column, row, bound)) return std::nullopt;
                range = withNoise(range, *noise);
            }
            const double value = pair.theirs.cells[static_cast<std::size_t>(row) * pair.ours.columns + column];
            if (value < range.least - bound || value > range.most + bound) return std::nullopt;
            ++excused;
        }
    }
    return excused;
}

}  // namespace phantomscope::app::diagnosis
