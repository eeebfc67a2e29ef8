#include "app/compare/rough_fits.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "app/compare/equivalents.h"
#include "app/compare/thumbnails.h"
#include "app/compare/unwritten.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr double thumbnailSide = 22;

/// The first few, without what may be unwritten blocks.
Probes thumbnailProbes(const MistakenScan& scan, const Probes& prepared, const Mistakes& given) {
    const std::size_t count = std::min<std::size_t>(prepared.views.size(), scan.scanner().hasOneRow() ? 16 : 6);
    Probes few{{prepared.views.begin(), prepared.views.begin() + static_cast<std::ptrdiff_t>(count)}};
    few.cells.resize(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t probe) {
        const View& cells = prepared.cells[probe];
        few.cells[probe] =
            given.has(Transmission) ? cells : asStored(given, withoutBlocks(scan.arranged(given, cells)));
    });
    return few;
}

/// Rough fits stop early, so losses below this are all as good.
double floorOf(Level& level, const Fit& fit) {
    const Column& theirs = level.theirs(fit.mistakes).cells;
    return 1e-5 * dotOf(theirs, theirs);
}

/// Sorts them, and keeps at most `most` that fit within `ratio` of the best and differ from one another. A simple one
/// counts as a better one. The best fit is always kept.
void keepBest(Level& level, std::vector<Fit>& fits, double ratio, std::size_t most) {
    const double floor = floorOf(level, fits.front());
    std::ranges::stable_sort(fits, {}, &Fit::loss);
    const Fit best = fits.front();
    std::erase_if(fits, [&](const Fit& fit) { return fit.loss > ratio * best.loss + floor; });
    const auto score = [&](const Fit& fit) {
        const Mistakes& own = fit.mistakes;
        const auto isLarge = [&](Parameter parameter) {
            return std::abs(own[parameter]) > 0.7 * level.unitOf(own, parameter);
        };
        const auto isMarked = [&](CauseId id) {
            if (id == ValueScale || id == ValueOffset) return false;
            const Parameters parameters = own.parametersOf(id);
            return parameters.empty() || std::ranges::any_of(parameters, isLarge);
        };
        return (fit.loss + floor) * (1 + 0.25 * static_cast<double>(std::ranges::count_if(own.ids(), isMarked)));
    };
    std::ranges::stable_sort(fits, {}, score);
    std::vector<Fit> kept;
    for (const Fit& fit : fits) {
        const auto isAlike = [&](const Fit& other) {
            const auto same = [&](CauseId id) { return other.mistakes.has(id) == fit.mistakes.has(id); };
            return same(OtherBeam) && same(RaysEndAtDetector) && other.loss < 1.5 * fit.loss + floor &&
                   isSameViewing(level.scan(), level.views(), other.mistakes, fit.mistakes, 8);
        };
        if ((kept.size() < most || fit.mistakes == best.mistakes) && std::ranges::none_of(kept, isAlike))
            kept.push_back(fit);
    }
    fits = std::move(kept);
    std::ranges::stable_sort(fits, {}, &Fit::loss);
}

/// Sizes that gain little are left out, since on a symmetric phantom they drift far and cancel one another.
Fit betterOf(Level& level, const Fit& tight, const Fit& loose) {
    return loose.loss + 0.1 * floorOf(level, tight) < 0.7 * tight.loss ? loose : tight;
}

}  // namespace

std::vector<Fit> roughFits(MistakenScan& scan, const Probes& prepared, const Mistakes& given, Breadth breadth) {
    const Probes few = thumbnailProbes(scan, prepared, given);
    // A small phantom on a large detector needs finer thumbnails to show which way it faces.
    Level trial(scan, few, Level::Kind::Rough, 64);
    const double zoom = std::clamp(0.14 / std::max(shadowShare(trial, given), 0.01), 1.0, 3.0);
    Level coarse(scan, few, Level::Kind::Rough, thumbnailSide * zoom);
    Level medium(scan, few, Level::Kind::Rough, std::min(2.2 * thumbnailSide * zoom, 90.0));

    std::vector<Mistakes> guesses = firstGuesses(coarse, given, breadth);
    guesses.push_back(given);
    std::vector<Fit> fits;
    for (const Mistakes& guess : guesses) {
        const std::array first{ValueScale, ValueOffset, StartAngle, DetectorShift, SizeScale};
        fits.push_back(coarse.refine(loosened(scan, guess, first), 3));
    }
    keepBest(coarse, fits, 30, 12);
    for (Fit& fit : fits) {
        const std::array next{Arc, Pitch, DetectorRoll, PhantomShift};
        fit = betterOf(coarse, fit, coarse.refine(loosened(scan, fit.mistakes, next), 5));
    }
    keepBest(coarse, fits, 5, 6);
    for (Fit& fit : fits) {
        fit = medium.refine(fit.mistakes, 2);
        fit = betterOf(medium, fit, medium.refine(loosened(scan, fit.mistakes), 3));
    }
    keepBest(medium, fits, 3, 4);
    return fits;
}

}  // namespace phantomscope::app::diagnosis
