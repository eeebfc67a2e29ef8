#include "app/compare/candidates.h"

#include <algorithm>
#include <cmath>

#include "app/compare/guesses.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr double thumbnailSide = 22;

/// Sorts them, and drops those that fit `ratio` times worse than the best. Losses under `floor` are all as good.
void keepBest(std::vector<Fit>& fits, double ratio, double floor) {
    std::ranges::stable_sort(fits, {}, &Fit::loss);
    if (fits.empty()) return;
    std::erase_if(fits, [worst = ratio * fits.front().loss + floor](const Fit& fit) { return fit.loss > worst; });
}

/// The same but for values that small steps would bring together.
bool isAlike(const Mistakes& a, const Mistakes& b) {
    return a.forms == b.forms && a.axes == b.axes && std::abs(std::remainder(a.startDeg - b.startDeg, 360)) < 2 &&
           std::abs(std::log(a.sizeScale / b.sizeScale)) < 0.05;
}

bool holds(const std::vector<Fit>& fits, const Mistakes& mistakes) {
    return std::ranges::any_of(fits, [&](const Fit& fit) { return isAlike(fit.mistakes, mistakes); });
}

/// Other sets of mistakes that give the same scan: quarter turns move from the angle into the axes, and a detector at
/// the wrong distance becomes a magnification.
std::vector<Mistakes> equivalentMistakes(const MistakenScan& scan, const Mistakes& loose) {
    std::vector<Mistakes> equivalent;
    const double quarters = std::round(loose.startDeg / 90);
    if (!loose.has(PhantomAxes)) equivalent.push_back(loose);
    if (loose.has(PhantomAxes) || std::remainder(quarters, 4) != 0) {
        Mistakes& turned = equivalent.emplace_back(loose.with(PhantomAxes));
        turned.axes = rotationOf({0, 0, -90 * quarters}) * loose.axes;
        turned.startDeg -= 90 * quarters;
    }
    if (const int how = loose.formOf(Distances); how == form::detectorTooFar || how == form::detectorTooNear) {
        const Scanner& ours = scan.scene().scanner;
        const Scanner theirs = withDistances(ours, how);
        for (std::size_t index = 0, before = equivalent.size(); index < before; ++index) {
            equivalent.push_back(equivalent[index].with(Distances, 0));
            equivalent.back().sizeScale *=
                (theirs.sourceToAxisMm + theirs.axisToDetectorMm) / (ours.sourceToAxisMm + ours.axisToDetectorMm);
        }
    }
    return equivalent;
}

/// Every choice of the small mistakes that keeps within the limit.
std::vector<Mistakes> choicesWithin(const MistakenScan& scan, const Mistakes& loose) {
    std::vector<Mistakes> sets{loose};
    for (const CauseId id : {ValueScale, StartAngle, EndAngleRepeated, DetectorShift, SizeScale}) {
        std::vector<Mistakes> next;
        for (const Mistakes& set : sets) {
            next.push_back(set.with(id, 0));
            for (const int how : scan.formsOf(id)) next.push_back(set.with(id, how));
        }
        sets = std::move(next);
    }
    std::erase_if(sets, [](const Mistakes& set) { return set.count() > maxMistakes; });
    return sets;
}

/// The loss of a difference of `share` times their largest cell.
double lossOfShare(Level& level, const Mistakes& given, double share) {
    float least = given.has(Transmission) ? HUGE_VALF : 0;
    float most = -least;
    for (const float cell : level.theirs(given)) {
        least = std::fmin(least, cell);
        most = std::fmax(most, cell);
    }
    return most > least ? std::pow(share * (most - least), 2) : 0;
}

}  // namespace

Candidates candidatesFor(MistakenScan& scan, const Probes& probes, const Mistakes& given, double tolerance) {
    // A small phantom on a large detector needs finer thumbnails to show which way it faces.
    Level trial(scan, probes, Level::Kind::Binned, 64);
    const double zoom = std::clamp(0.14 / std::max(shadowShare(trial, given), 0.01), 1.0, 3.0);
    Level coarse(scan, probes, Level::Kind::Blurred, thumbnailSide * zoom);
    const double wholeSide = std::sqrt(static_cast<double>(scan.gridOf(given).cells()));
    Level medium(scan, probes, Level::Kind::Binned,
                 std::max(2.5 * thumbnailSide * zoom, std::min(wholeSide / 7, 200.0)));
    const double floor = lossOfShare(medium, given, std::max(tolerance, 1e-3));

    std::vector<Fit> rough;
    for (const Mistakes& guess : firstGuesses(scan, coarse, given)) {
        const Mistakes fitted = rough.emplace_back(coarse.refine(guess, 12)).mistakes;
        // A larger phantom is seen in another perspective than a larger picture.
        if (std::abs(fitted.sizeScale - 1) < 0.05 || fitted.has(Distances)) continue;
        rough.push_back(coarse.refine(fitted.with(SizeScale, form::ofPhantom), 12));
    }
    const Mistakes bestRough = std::ranges::min(rough, {}, &Fit::loss).mistakes;
    keepBest(rough, 4, 25 * floor);
    std::ranges::stable_sort(rough, {}, [](const Fit& fit) { return fit.mistakes.count(); });
    std::vector<Fit> loose;
    for (const Fit& fit : rough) {
        if (holds(loose, fit.mistakes) || (loose.size() >= 20 && fit.mistakes != bestRough)) continue;
        loose.push_back(medium.refine(fit.mistakes, 4));
    }
    keepBest(loose, 4, floor);

    Candidates found{{}, loose.front().mistakes};
    for (const Fit& fit : loose) {
        for (const Mistakes& equivalent : equivalentMistakes(scan, fit.mistakes)) {
            for (const Mistakes& set : choicesWithin(scan, equivalent)) {
                if (holds(found.sets, set) || medium.measure(set).loss > 10 * (fit.loss + floor)) continue;
                found.sets.push_back(medium.refine(set, 4));
            }
        }
    }
    keepBest(found.sets, 4, floor);
    return found;
}

}  // namespace phantomscope::app::diagnosis
