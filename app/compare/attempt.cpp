#include "app/compare/attempt.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/compare/equivalents.h"
#include "app/compare/shape_search.h"
#include "app/compare/snapped_faces.h"
#include "app/compare/trusted_probes.h"
#include "app/compare/uncertainty.h"
#include "app/compare/view_fit.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr std::size_t mostChangedShapes = 4;

}  // namespace

Evidence::Evidence(MistakenScan& scan, const Probes& probes, const Mistakes& rough, double bound)
    : asRead(trustedProbes(scan, withoutSpikes(scan, probes, rough, bound), rough, bound)),
      prepared(preparedProbes(asRead, rough)) {}

Attempt::Attempt(Level level, const Evidence& evidence, const std::vector<Fit>& rough, double bound)
    : scan_(level.scan()),
      bound_(bound),
      evidence_(evidence),
      level_(std::move(level)),
      judge_(level_, evidence_.asRead, bound) {
    const int oneRay = withBetterRays(rough.front().mistakes).formOf(OneRayPerCell);
    for (const Fit& fit : rough) {
        exact_.push_back(refinedWhilePromising(fit.mistakes.with(OneRayPerCell, oneRay)));
        judge_.add(exact_.back());
    }
    if (!judge_.isPerfect()) judge_.add(level_.refine(loosened(scan_, judge_.bestFit().mistakes), 8));
    if (!level_.whitening()) tryOtherScanners();
    if (const Mistakes other = withBetterRays(judge_.bestFit().mistakes); other != judge_.bestFit().mistakes) {
        exact_.push_back(judge_.bestFit());
        for (Fit& fit : exact_) fit = level_.refine(fit.mistakes.with(OneRayPerCell, other.formOf(OneRayPerCell)), 4);
        for (const Fit& fit : exact_) judge_.add(fit);
    }
    judge_.addSimplified(judge_.bestFit().mistakes);
    for (const Fit& fit : exact_) judge_.addSimplified(fit.mistakes);
    settle();
}

double Attempt::leftShare() {
    const Level::Target& theirs = level_.theirs(judge_.bestFit().mistakes);
    const double weight = dotOf(theirs.constant, theirs.constant);
    const double power = dotOf(theirs.cells, theirs.cells) - std::pow(dotOf(theirs.cells, theirs.constant), 2) / weight;
    const bool isSound =
        power > 0 && (!judge_.bestFit().mistakes.has(Transmission) || judge_.bestFit().mistakes.valueScale() > 0);
    return isSound ? judge_.bestFit().loss / power : 1;
}

Explanation Attempt::conclude(const Mistakes& given) {
    while (!isDone() && judge_.winner().mistakes.shapes.size() < mostChangedShapes && addShape(given)) settle();
    Fit winner = judge_.winner();
    Explanation explanation{.alike = judge_.alikeTo(winner)};
    if (auto wobbling = isDone() || level_.whitening() ? std::nullopt : withWobble(winner))
        return {.mistakes = std::move(*wobbling), .verdict = Verdict::Pass};
    explanation.mistakes = withoutTrifles(withBetterRays(winner.mistakes));
    explanation.verdict = judge_.residualOf(explanation.mistakes).verdict();
    estimateErrors(level_, judge_, explanation);
    return explanation;
}

/// Gives up on a fit that stays far behind the best and has stopped catching up.
Fit Attempt::refinedWhilePromising(const Mistakes& mistakes) {
    Fit fit = level_.measure(mistakes);
    for (double before = HUGE_VAL;
         fit.loss < 0.5 * before && fit.loss > 3 * (judge_.bestFit().loss + judge_.leastGain());) {
        before = fit.loss;
        fit = level_.refine(fit.mistakes, 1);
    }
    return fit.loss > 3 * (judge_.bestFit().loss + judge_.leastGain()) ? fit : level_.refine(fit.mistakes, 8);
}

Mistakes Attempt::withBetterRays(const Mistakes& mistakes) const {
    if (!scan_.allows(mistakes, OneRayPerCell)) return mistakes;
    if (level_.whitening() && singleRaysRunAlongFaces(scan_, mistakes)) return mistakes.with(OneRayPerCell, 0);
    const auto powerOf = [&](const Mistakes& own) {
        const std::vector<double> powers = errorPowersOf(scan_, evidence_.asRead, own);
        return std::reduce(powers.begin(), powers.end());
    };
    const auto cells = static_cast<double>(scan_.gridOf(mistakes).cells() * evidence_.asRead.views.size());
    const Mistakes oneRay = mistakes.with(OneRayPerCell);
    const Mistakes many = mistakes.with(OneRayPerCell, 0);
    return powerOf(oneRay) * (1.005 + 50 / cells) < powerOf(many) ? oneRay : many;
}

void Attempt::tryOtherScanners() {
    for (int round = 0; round < 2 && !judge_.isPerfect(); ++round) {
        const Fit before = judge_.bestFit();
        for (const Mistakes& other : otherScanners(scan_, before.mistakes)) {
            const Fit fit =
                refinedWhilePromising(loosened(scan_, other.has(OneRayPerCell) ? withBetterRays(other) : other));
            judge_.add(fit);
            if (fit.loss < before.loss - 0.5 * judge_.leastGain() || fit.mistakes.count() < before.mistakes.count())
                judge_.addSimplified(fit.mistakes);
        }
        if (judge_.bestFit().loss > before.loss - judge_.leastGain()) return;
    }
}

/// Tells the winner in other ways, until none of them is better.
void Attempt::settle() {
    std::vector<Mistakes> told;
    for (int round = 0; round < 5; ++round) {
        const Fit winner = judge_.winner();
        const auto isWinner = [&](const Mistakes& own) {
            return own.forms == winner.mistakes.forms && own.axes == winner.mistakes.axes;
        };
        if (std::ranges::any_of(told, isWinner)) return;
        told.push_back(winner.mistakes);
        const double cost = costOf(scan_, winner.mistakes);
        for (const Mistakes& same : sameRays(scan_, winner.mistakes)) {
            const auto isFixed = [&](CauseId id) { return same.parametersOf(id).empty(); };
            if (static_cast<double>(std::ranges::count_if(same.ids(), isFixed)) < cost + 1.8)
                judge_.addSimplified(same);
        }
        for (const Mistakes& fewer : withFewer(winner.mistakes)) judge_.addSimplified(level_.refine(fewer, 2).mistakes);
        for (const Mistakes& same : sameSizes(scan_, winner.mistakes)) trySize(same);
        // With fewer sizes to fit, the loss may fall further, and a mistake that was hidden may show.
        if (!judge_.isPerfect() && judge_.bestFit().loss < 0.5 * std::exchange(loosenedAt_, judge_.bestFit().loss))
            judge_.addSimplified(level_.refine(loosened(scan_, judge_.winner().mistakes), 4).mistakes);
    }
}

void Attempt::trySize(const Mistakes& same) {
    // A phantom of another size brings the lengths of the scanner with it, so these may have stood for that.
    Mistakes cleared = same;
    for (const CauseId id : {Pitch, DetectorShift, AxisOffset, PhantomShift, CurvedDetector})
        cleared = cleared.with(id, 0);
    const auto measured = [&](const Mistakes& own) {
        return level_.measure(loosened(scan_, own, std::array{ValueScale}));
    };
    const Fit seed =
        cleared == same ? measured(same) : std::ranges::min({measured(same), measured(cleared)}, {}, &Fit::loss);
    const bool isOffCentre = scan_.scene().scanner.detector.offsetMm != Pair{};
    Fit fit = level_.refine(isOffCentre ? loosened(scan_, seed.mistakes, std::array{DetectorShift}) : seed.mistakes, 3);
    judge_.addSimplified(fit.mistakes);
}

/// Several shapes may each be a part of the error, so more are added to `fit` until together they leave little.
bool Attempt::leavesLittle(const Fit& before, Fit& fit) {
    // Voxels change every small shape a little, so among them one must stand out far more.
    const double share = showsSteps(judge_.verdict()) ? 0.7 : 0.3;
    if (before.loss - fit.loss < share * judge_.beyondNoise(before.loss) + judge_.chanceGain()) return false;
    while (fit.loss > 0.3 * before.loss && judge_.beyondNoise(fit.loss) > 0.3 * judge_.beyondNoise(before.loss)) {
        if (fit.mistakes.shapes.size() == mostChangedShapes) return false;
        const std::optional<Fit> more = withOneMoreShape(level_, fit.mistakes);
        if (!more || judge_.beyondNoise(more->loss) > 0.7 * judge_.beyondNoise(fit.loss)) return false;
        fit = *more;
    }
    return true;
}

bool Attempt::addShape(const Mistakes& given) {
    const Fit winner = judge_.winner();
    // No change of a shape could gain enough.
    if (level_.whitening() && winner.loss < 3 * judge_.leastGain()) return false;
    // A large shape that is missing can mislead the fit of the scanner, or hide a small mistake in it.
    std::optional<Fit> best = withOneMoreShape(level_, winner.mistakes);
    const bool hasSizes = !scan_.parametersOf(winner.mistakes).empty();
    for (const Mistakes& base : {given, judge_.bestFit().mistakes}) {
        const bool isLost = judge_.verdict() == Verdict::Unexplained && !level_.whitening();
        const bool isWorthIt = isLost || (base == given && hasSizes);
        if (!winner.mistakes.shapes.empty() || base.forms == winner.mistakes.forms || !isWorthIt) continue;
        if (best && best->loss < 0.01 * judge_.bestFit().loss) break;
        const std::optional<Fit> other = withOneMoreShape(level_, base);
        if (other && (!best || other->loss < best->loss)) best = other;
    }
    if (!best) return false;
    const double gain = winner.loss - best->loss;
    if (level_.whitening() ? gain < std::max(2 * judge_.leastGain(), 0.4 * judge_.beyondNoise(winner.loss))
                           : !leavesLittle(winner, *best))
        return false;
    judge_.add(*best);
    judge_.addSimplified(best->mistakes);
    if (!judge_.isPerfect()) judge_.addSimplified(level_.refine(loosened(scan_, best->mistakes), 4).mistakes);
    return judge_.winner().mistakes.shapes.size() > winner.mistakes.shapes.size();
}

std::optional<Mistakes> Attempt::withWobble(const Fit& winner) {
    const std::size_t views = evidence_.prepared.views.size();
    if (views < 3) return std::nullopt;
    Mistakes wobbling = winner.mistakes.with(Wobble);
    std::vector<double> gains;
    double loss = 0;
    for (std::size_t probe = 0; probe < views; ++probe) {
        const ViewFit fit = fitView(scan_, winner.mistakes, evidence_.prepared.views[probe],
                                    evidence_.prepared.cells[probe], wobbleParameters(scan_));
        wobbling.wobble[evidence_.prepared.views[probe].number] = fit.added;
        gains.push_back(fit.lossBefore - fit.loss);
        loss += fit.loss;
    }
    const double gain = std::reduce(gains.begin(), gains.end());
    const bool isInMostViews = quantileOf(gains, 0.5) > 0.1 * gain / static_cast<double>(views);
    if (!isInMostViews ||
        gain < 0.75 * judge_.beyondNoise(winner.loss) + judge_.chanceGain() * static_cast<double>(views) / 4)
        return std::nullopt;
    wobbling = level_.measure(wobbling).mistakes;
    if (judge_.residualOf(wobbling).verdict() == Verdict::Unexplained && loss > 0.05 * winner.loss) return std::nullopt;
    return wobbling;
}

/// Drops the mistakes that are too small to take any cell outside the tolerance.
Mistakes Attempt::withoutTrifles(Mistakes mistakes) {
    if (judge_.verdict() != Verdict::Pass) return mistakes;
    for (const CauseId id : mistakes.ids()) {
        if (id == Transmission || mistakes.parametersOf(id).empty() || mistakes.count() == 1) continue;
        const Fit fewer = level_.measure(mistakes.with(id, 0));
        const auto bins = static_cast<double>(level_.theirs(mistakes).cells.size());
        if (fewer.loss < bins * std::pow(bound_ * scan_.gainOf(mistakes), 2) &&
            judge_.residualOf(fewer.mistakes).errors().max < bound_) {
            mistakes = fewer.mistakes;
        }
    }
    return mistakes;
}

}  // namespace phantomscope::app::diagnosis
