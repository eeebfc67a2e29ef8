#include "app/compare/trusted_probes.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>

#include "app/compare/cell_faults.h"
#include "app/compare/correction.h"
#include "app/compare/residual.h"
#include "app/compare/unwritten.h"
#include "app/compare/view_fit.h"
#include "app/compare/view_pairs.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Whether blocks of zeros in their view cover a good part of our shadows.
bool hidesShadow(const ViewPair& pair) {
    const auto [hidden, all] = runOver(pair.ours, gpu::SumHidden{pair.cells(), withoutBlocks(pair.theirs).data()}).sums;
    return hidden > 0.05 * all;
}

Probes siftedProbes(Probes probes, const gpu::Sieve& sieve) {
    tbb::parallel_for_each(probes.cells, [&](View& cells) { cells = sifted(cells, sieve); });
    return probes;
}

}  // namespace

Probes withoutSpikes(MistakenScan& scan, Probes probes, const Mistakes& mistakes, double bound) {
    ProbeViews source(probes, scan);
    const std::shared_ptr<const CellFaults> faults = cellFaultsIn(scan, mistakes, false, probes.views, source, bound);
    std::vector<float> peaks(probes.cells.size());
    tbb::parallel_for(std::size_t{0}, peaks.size(), [&](std::size_t probe) {
        View& cells = probes.cells[probe];
        if (faults && !faults->bad.empty()) {
            const View image = scan.arranged(mistakes, cells);
            cells = asStored(mistakes, masked(image, scan.load(faults, image.size()).sound));
        }
        peaks[probe] = peakOf(cells);
    });
    return siftedProbes(std::move(probes), {.mostSize = std::min(20 * quantileOf(peaks, 0.5), FLT_MAX)});
}

Probes preparedProbes(Probes probes, const Mistakes& mistakes) {
    tbb::parallel_for_each(probes.cells, [&](View& cells) { cells = preparedView(mistakes, cells); });
    return probes;
}

std::vector<double> errorPowersOf(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes) {
    ProbeViews source(probes, scan);
    std::vector<double> powers;
    const auto powerOf = [&](std::size_t /*probe*/, const ViewPair& pair) {
        return squaresOf(withValuesUndone(scan, mistakes, pair)).mean();
    };
    forEachPair(scan, mistakes, false, probes.views, source, powerOf,
                [&](std::size_t /*probe*/, double power) { powers.push_back(power); });
    return powers;
}

Probes trustedProbes(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound) {
    // A rough fit may be too far off to show just which zeros are unwritten, so then all of them are left out.
    bool hasBlocks = false;
    const auto lacksBlocks = [&](std::size_t /*probe*/, const ViewPair& pair) {
        return hidesShadow({pair.ours, scan.arranged(mistakes, pair.theirs)}) ||
               undo(scan, mistakes, pair, bound).unwritten > 0;
    };
    ProbeViews source(probes, scan);
    forEachPair(scan, mistakes, false, probes.views, source, lacksBlocks,
                [&](std::size_t /*probe*/, bool lacks) { hasBlocks = hasBlocks || lacks; });
    Probes written = hasBlocks ? siftedProbes(probes, {.keepsZeros = false}) : probes;
    const std::vector<double> powers = errorPowersOf(scan, written, mistakes);
    const double limit = 10 * quantileOf(powers, 0.5) + bound * bound;
    const auto odd = std::ranges::count_if(powers, [limit](double power) { return power > limit; });
    if (4 * odd > std::ssize(powers)) return written;
    Probes trusted;
    for (std::size_t probe = 0; probe < powers.size(); ++probe) {
        if (powers[probe] > limit) continue;
        trusted.views.push_back(written.views[probe]);
        trusted.cells.push_back(std::move(written.cells[probe]));
    }
    return trusted;
}

}  // namespace phantomscope::app::diagnosis
