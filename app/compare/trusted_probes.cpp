#include "app/compare/trusted_probes.h"

#include <algorithm>
#include <cmath>

#include "app/compare/cell_faults.h"
#include "app/compare/correction.h"
#include "app/compare/residual.h"
#include "app/compare/thumbnails.h"
#include "app/compare/view_fit.h"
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
    CellSurvey survey(bound);
    for (std::size_t probe = 0; probe < probes.views.size(); ++probe)
        survey.add(withValuesUndone(scan, mistakes, scan.image(mistakes, probes.views[probe]), probes.cells[probe]));
    const std::shared_ptr<const CellFaults> faults = survey.faults();
    std::vector<double> peaks;
    for (std::vector<float>& cells : probes.cells) {
        if (faults) {
            Image image = scan.arranged(mistakes, std::move(cells));
            for (const std::size_t cell : faults->bad) image.cells[cell] = leftOut;
            cells = asStored(mistakes, std::move(image));
        }
        float peak = 0;
        for (const float cell : cells) peak = std::abs(cell) > peak && std::isfinite(cell) ? std::abs(cell) : peak;
        peaks.push_back(peak);
    }
    const double limit = 20 * quantileOf(peaks, 0.5);
    for (std::vector<float>& cells : probes.cells)
        std::ranges::replace_if(
            cells, [limit](float cell) { return std::abs(cell) > limit; }, leftOut);
    return probes;
}

Probes preparedProbes(Probes probes, const Mistakes& mistakes) {
    for (std::vector<float>& cells : probes.cells) cells = preparedView(mistakes, std::move(cells));
    return probes;
}

Probes trustedProbes(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound) {
    // A rough fit may be too far off to show just which zeros are unwritten, so then all of them are left out.
    bool hasBlocks = false;
    for (std::size_t probe = 0; probe < probes.views.size() && !hasBlocks; ++probe) {
        const Image ours = scan.image(mistakes, probes.views[probe]);
        hasBlocks = hidesShadow(scan.arranged(mistakes, probes.cells[probe]), ours) ||
                    undo(scan, mistakes, ours, probes.cells[probe], bound).unwritten > 0;
    }
    Probes written = probes;
    std::vector<double> powers;
    for (std::size_t probe = 0; probe < probes.views.size(); ++probe) {
        std::vector<float>& cells = written.cells[probe];
        if (hasBlocks) std::ranges::replace(cells, 0.0F, leftOut);
        powers.push_back(std::pow(
            errorsOf(withValuesUndone(scan, mistakes, scan.image(mistakes, probes.views[probe]), cells)).rms, 2));
    }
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
