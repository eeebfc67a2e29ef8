#include "app/compare/trusted_probes.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>

#include "app/compare/cell_faults.h"
#include "app/compare/correction.h"
#include "app/compare/residual.h"
#include "app/compare/thumbnails.h"
#include "app/compare/view_fit.h"
#include "app/compare/view_pairs.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Whether blocks of zeros in their view cover a good part of our shadows.
bool hidesShadow(const Image& theirs, const Image& ours) {
    Image marked = theirs;
    markBlocks(marked);
    double hidden = 0;
    for (std::size_t cell = 0; cell < ours.cells.size(); ++cell)
        hidden += theirs.cells[cell] == 0 && std::isnan(marked.cells[cell]) ? ours.cells[cell] * ours.cells[cell] : 0;
    return hidden > 0.05 * dotOf(ours.cells, ours.cells);
}

}  // namespace

Probes withoutSpikes(MistakenScan& scan, Probes probes, const Mistakes& mistakes, double bound) {
    ProbeViews source(probes, scan.stack());
    const std::shared_ptr<const CellFaults> faults = cellFaultsIn(scan, mistakes, false, probes.views, source, bound);
    std::vector<float> peaks(probes.cells.size());
    tbb::parallel_for(std::size_t{0}, peaks.size(), [&](std::size_t probe) {
        std::vector<float>& cells = probes.cells[probe];
        if (faults) {
            Image image = scan.arranged(mistakes, std::move(cells));
            for (const std::size_t cell : faults->bad) image.cells[cell] = leftOut;
            cells = asStored(mistakes, std::move(image));
        }
        float peak = 0;
        for (const float cell : cells) peak = std::abs(cell) > peak && std::isfinite(cell) ? std::abs(cell) : peak;
        peaks[probe] = peak;
    });
    const auto isSpike = [limit = 20 * quantileOf(peaks, 0.5)](float cell) { return std::abs(cell) > limit; };
    tbb::parallel_for_each(probes.cells,
                           [&](std::vector<float>& cells) { std::ranges::replace_if(cells, isSpike, leftOut); });
    return probes;
}

Probes preparedProbes(Probes probes, const Mistakes& mistakes) {
    tbb::parallel_for_each(probes.cells,
                           [&](std::vector<float>& cells) { cells = preparedView(mistakes, std::move(cells)); });
    return probes;
}

std::vector<double> errorPowersOf(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes) {
    ProbeViews source(probes, scan.stack());
    std::vector<double> powers;
    const auto powerOf = [&](std::size_t /*probe*/, ViewPair& pair) {
        pair = withValuesUndone(scan, mistakes, std::move(pair.ours), std::move(pair.theirs.cells));
        return std::pow(errorsOf(pair).rms, 2);
    };
    forEachPair(scan, mistakes, false, probes.views, source, powerOf,
                [&](std::size_t /*probe*/, double power) { powers.push_back(power); });
    return powers;
}

Probes trustedProbes(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound) {
    // A rough fit may be too far off to show just which zeros are unwritten, so then all of them are left out.
    bool hasBlocks = false;
    const auto lacksBlocks = [&](std::size_t probe, ViewPair& pair) {
        return hidesShadow(scan.arranged(mistakes, std::move(pair.theirs.cells)), pair.ours) ||
               undo(scan, mistakes, pair.ours, probes.cells[probe], bound).unwritten > 0;
    };
    Probes written = probes;
    ProbeViews source(written, scan.stack());
    forEachPair(scan, mistakes, false, probes.views, source, lacksBlocks,
                [&](std::size_t /*probe*/, bool lacks) { hasBlocks = hasBlocks || lacks; });
    for (std::size_t probe = 0; hasBlocks && probe < probes.views.size(); ++probe)
        std::ranges::replace(written.cells[probe], 0.0F, leftOut);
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
