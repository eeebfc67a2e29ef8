// The last stage of the search: the rough fits are made exact, and then as simple as the views allow.
#include "app/compare/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/compare/correction.h"
#include "app/compare/equivalents.h"
#include "app/compare/judge.h"
#include "app/compare/rough_fits.h"
#include "app/compare/shape_search.h"
#include "app/compare/snapped_faces.h"
#include "app/compare/trusted_probes.h"
#include "app/compare/uncertainty.h"
#include "app/compare/view_fit.h"
#include "app/compare/voxel_errors.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr std::size_t mostChangedShapes = 4;
/// Voxels leave less than this share of the views' power.
constexpr double mostShareOfVoxels = 0.05;
/// Wide bins keep the moves of faces within one of them.
constexpr double sideAmongVoxels = 64;

/// Line integrals, intensities, or both with the likelier first. Intensities are positive, and brightest at the sides.
std::vector<int> transmissionForms(const MistakenScan& scan, const Probes& probes) {
    double positive = 0, negative = 0;
    SquareSum all, sides;
    const std::size_t columns = scan.gridOf(scan.forced()).columns;
    for (const std::vector<float>& view : probes.cells) {
        for (const float cell : view) {
            if (!std::isfinite(cell)) continue;
            positive += cell > 0 ? 1 : 0;
            negative += cell < 0 ? 1 : 0;
            all.add(cell);
        }
        for (std::size_t cell = 0; cell < view.size(); cell += columns) {
            if (std::isfinite(view[cell])) sides.add(view[cell]);
        }
    }
    if (negative > 0.01 * all.count || positive < 0.25 * all.count || sides.sum == 0) return {0};
    if (sides.mean() > all.mean()) return {form::plain, 0};
    return {0, form::plain};
}

/// The probes that some rough fit leaves no reason to doubt.
struct Evidence {
    Evidence(MistakenScan& scan, const Probes& probes, const Mistakes& rough, double bound)
        : asRead(trustedProbes(scan, withoutSpikes(scan, probes, rough, bound), rough, bound)),
          prepared(preparedProbes(asRead, rough)) {}

    Probes asRead, prepared;
};

/// One try at an explanation, from some rough fits.
class Attempt {
public:
    Attempt(Level level, const Evidence& evidence, const std::vector<Fit>& rough, double bound)
        : scan_(level.scan()),
          bound_(bound),
          asRead_(evidence.asRead),
          prepared_(evidence.prepared),
          level_(std::move(level)),
          judge_(level_, asRead_, bound) {
        const int oneRay = withBetterRays(rough.front().mistakes).formOf(OneRayPerCell);
        for (const Fit& fit : rough) {
            exact_.push_back(refinedWhilePromising(fit.mistakes.with(OneRayPerCell, oneRay)));
            judge_.add(exact_.back());
        }
        if (!judge_.isPerfect()) judge_.add(level_.refine(loosened(scan_, judge_.bestFit().mistakes), 8));
        if (!level_.whitening()) tryOtherScanners();
        if (const Mistakes other = withBetterRays(judge_.bestFit().mistakes); other != judge_.bestFit().mistakes) {
            exact_.push_back(judge_.bestFit());
            for (Fit& fit : exact_)
                fit = level_.refine(fit.mistakes.with(OneRayPerCell, other.formOf(OneRayPerCell)), 4);
            for (const Fit& fit : exact_) judge_.add(fit);
        }
        judge_.addSimplified(judge_.bestFit().mistakes);
        for (const Fit& fit : exact_) judge_.addSimplified(fit.mistakes);
        settle();
    }

    /// Tries changed shapes, a wobble and the errors of voxels on what is left, and returns the result.
    Explanation finish(const Mistakes& given, const Evidence& evidence) {
        const Fit simplest = judge_.winner();
        const Mistakes closest = judge_.bestFit().mistakes;
        Explanation plain = conclude(given);
        // Voxels leave no steps on a phantom whose faces all lie along their grid.
        const bool isSettled = plain.verdict == Verdict::Pass || (plain.verdict == Verdict::Noise && judge_.isPureNoise());
        if (isSettled && !(scan_.hasOnlyFacesAlongGrid() && plain.mistakes.shapes.size() > 1)) return plain;
        const std::optional<Explanation> ofVoxels = amongVoxels(given, evidence, simplest, closest);
        if (!ofVoxels || ofVoxels->verdict == Verdict::Unexplained) return plain;
        // Noise can hide the steps on any phantom.
        const bool mayBeHidden = ofVoxels->verdict == Verdict::Noise && plain.verdict != Verdict::Noise;
        return showsSteps(ofVoxels->verdict) || scan_.hasOnlyFacesAlongGrid() || mayBeHidden ? *ofVoxels : plain;
    }

    /// The loss as a share of the power of their views about their mean.
    double leftShare() {
        const Level::Target& theirs = level_.theirs(judge_.bestFit().mistakes);
        const double weight = dotOf(theirs.constant, theirs.constant);
        const double power =
            dotOf(theirs.cells, theirs.cells) - std::pow(dotOf(theirs.cells, theirs.constant), 2) / weight;
        const bool isSound =
            power > 0 && (!judge_.bestFit().mistakes.has(Transmission) || judge_.bestFit().mistakes.valueScale() > 0);
        return isSound ? judge_.bestFit().loss / power : 1;
    }

private:
    static bool showsSteps(Verdict verdict) { return verdict == Verdict::Edges || verdict == Verdict::EdgesAndNoise; }

    /// Judges the fits again, as if their phantom were made of voxels. The verdict says whether it seems to be.
    std::optional<Explanation> amongVoxels(const Mistakes& given, const Evidence& evidence, const Fit& simplest,
                                           const Mistakes& closest) {
        if (leftShare() > mostShareOfVoxels) return std::nullopt;
        Level level(scan_, prepared_, Level::Kind::Exact, sideAmongVoxels);
        Judge ofNoise(level, asRead_, bound_);
        ofNoise.add(level.measure(closest));
        const std::optional<VoxelErrors> errors = voxelErrorsOf(level, simplest.mistakes, closest, ofNoise);
        if (!errors) return std::nullopt;
        level.whitenWith(errors->whitening, simplest.mistakes);
        std::vector<Fit> starts{simplest};
        Mistakes blameless = simplest.mistakes;
        for (const CauseId id : simplest.mistakes.ids()) {
            if (mayBeSnapping(scan_, simplest.mistakes, id)) blameless = blameless.with(id, 0);
        }
        if (blameless != simplest.mistakes) starts.push_back({blameless});
        starts.insert(starts.end(), exact_.begin(), exact_.end());
        Attempt again(std::move(level), evidence, starts, bound_);
        Explanation explanation = again.conclude(given);

        const auto lossOf = [this](const Mistakes& own) { return judge_.beyondNoise(level_.measure(own, {}).fit.loss); };
        std::optional<Fit> moved =
            withFacesSnapped(level_, errors->withFacesMoved(again.level_.measure(explanation.mistakes, {})));
        if (moved) moved = withFacesSnapped(level_, level_.refine(withBetterRays(moved->mistakes), 2).mistakes);
        if (!moved || lossOf(moved->mistakes) > 0.8 * lossOf(explanation.mistakes)) return explanation;
        // Steps are larger than the mean move that they give a surface, so a surface that has merely moved has none.
        if (lossOf(withOnlyFlatFacesMoved(scan_, moved->mistakes)) > 15 * lossOf(moved->mistakes)) return std::nullopt;
        const Verdict verdict = judge_.residualOf(moved->mistakes).verdict();
        const bool showedSteps = showsSteps(explanation.verdict);
        if (showedSteps && verdict == Verdict::Unexplained) return explanation;
        if (!showedSteps && !showsSteps(verdict) && !scan_.hasOnlyFacesAlongGrid()) return std::nullopt;
        explanation.mistakes = moved->mistakes;
        explanation.verdict = verdict;
        return explanation;
    }

    Explanation conclude(const Mistakes& given) {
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

    bool isDone() const { return judge_.isPerfect() || judge_.verdict() == Verdict::Noise; }

    /// Gives up on a fit that stays far behind the best and has stopped catching up.
    Fit refinedWhilePromising(const Mistakes& mistakes) {
        Fit fit = level_.measure(mistakes);
        for (double before = HUGE_VAL;
             fit.loss < 0.5 * before && fit.loss > 3 * (judge_.bestFit().loss + judge_.leastGain());) {
            before = fit.loss;
            fit = level_.refine(fit.mistakes, 1);
        }
        return fit.loss > 3 * (judge_.bestFit().loss + judge_.leastGain()) ? fit : level_.refine(fit.mistakes, 8);
    }

    /// Single rays then meet a face by whole rows, so the picture jumps as the face moves, and no slope can follow it.
    bool raysRunAlongFaces(const Mistakes& mistakes) const {
        return scan_.hasFacesAlongGrid() && scan_.gridOf(mistakes).beam == Beam::Parallel;
    }

    /// Sub-rays hardly show in bins, so they are judged on the cells themselves.
    Mistakes withBetterRays(const Mistakes& mistakes) const {
        if (!scan_.allows(mistakes, OneRayPerCell)) return mistakes;
        if (level_.whitening() && raysRunAlongFaces(mistakes)) return mistakes.with(OneRayPerCell, 0);
        const auto powerOf = [&](const Mistakes& own) {
            double sum = 0;
            for (std::size_t probe = 0; probe < asRead_.views.size(); ++probe) {
                const Image ours = scan_.image(own, asRead_.views[probe]);
                sum += std::pow(errorsOf(withValuesUndone(scan_, own, ours, asRead_.cells[probe])).rms, 2);
            }
            return sum;
        };
        const auto cells = static_cast<double>(scan_.gridOf(mistakes).cells() * asRead_.views.size());
        const Mistakes oneRay = mistakes.with(OneRayPerCell);
        const Mistakes many = mistakes.with(OneRayPerCell, 0);
        return powerOf(oneRay) * (1.005 + 50 / cells) < powerOf(many) ? oneRay : many;
    }

    void tryOtherScanners() {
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
    void settle() {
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
            for (const Mistakes& fewer : withFewer(winner.mistakes))
                judge_.addSimplified(level_.refine(fewer, 2).mistakes);
            for (const Mistakes& same : sameSizes(scan_, winner.mistakes)) trySize(same);
            // With fewer sizes to fit, the loss may fall further, and a mistake that was hidden may show.
            if (!judge_.isPerfect() && judge_.bestFit().loss < 0.5 * std::exchange(loosenedAt_, judge_.bestFit().loss))
                judge_.addSimplified(level_.refine(loosened(scan_, judge_.winner().mistakes), 4).mistakes);
        }
    }

    void trySize(const Mistakes& same) {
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
        Fit fit =
            level_.refine(isOffCentre ? loosened(scan_, seed.mistakes, std::array{DetectorShift}) : seed.mistakes, 3);
        judge_.addSimplified(fit.mistakes);
    }

    /// Several shapes may each be a part of the error, so more are added to `fit` until together they leave little.
    bool leavesLittle(const Fit& before, Fit& fit) {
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

    bool addShape(const Mistakes& given) {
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

    std::optional<Mistakes> withWobble(const Fit& winner) {
        const std::size_t views = prepared_.views.size();
        if (views < 3) return std::nullopt;
        Mistakes wobbling = winner.mistakes.with(Wobble);
        std::vector<double> gains;
        double loss = 0;
        for (std::size_t probe = 0; probe < views; ++probe) {
            const ViewFit fit = fitView(scan_, winner.mistakes, prepared_.views[probe], prepared_.cells[probe],
                                        wobbleParameters(scan_));
            wobbling.wobble[prepared_.views[probe].number] = fit.added;
            gains.push_back(fit.lossBefore - fit.loss);
            loss += fit.loss;
        }
        const double gain = std::reduce(gains.begin(), gains.end());
        const bool isInMostViews = quantileOf(gains, 0.5) > 0.1 * gain / static_cast<double>(views);
        if (!isInMostViews ||
            gain < 0.75 * judge_.beyondNoise(winner.loss) + judge_.chanceGain() * static_cast<double>(views) / 4)
            return std::nullopt;
        wobbling = level_.measure(wobbling).mistakes;
        if (judge_.residualOf(wobbling).verdict() == Verdict::Unexplained && loss > 0.05 * winner.loss)
            return std::nullopt;
        return wobbling;
    }

    /// Drops the mistakes that are too small to take any cell outside the tolerance.
    Mistakes withoutTrifles(Mistakes mistakes) {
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

    MistakenScan& scan_;
    double bound_;
    const Probes& asRead_;
    const Probes& prepared_;
    Level level_;
    Judge judge_;
    std::vector<Fit> exact_;  ///< The rough fits, made exact.
    double loosenedAt_ = HUGE_VAL;  ///< The best loss when the winner was last fitted with every size free.
};

}  // namespace

Explanation search(MistakenScan& scan, const Probes& probes, double bound) {
    // Unwritten or bad cells may be all that is wrong, or a few views that are not among these.
    const Probes sound = withoutSpikes(scan, probes, scan.forced(), bound);
    if (residualIn(scan, sound, scan.forced(), bound).errors().max <= bound)
        return {.mistakes = scan.forced(), .verdict = Verdict::Pass};

    const std::vector<int> forms = transmissionForms(scan, sound);
    Explanation best{scan.forced()};
    double bestShare = HUGE_VAL;
    std::array roughLosses{HUGE_VAL, HUGE_VAL};
    for (const Breadth breadth : {Breadth::Usual, Breadth::Wide}) {
        for (const int how : forms) {
            const Mistakes given = scan.forced().with(Transmission, how);
            const std::vector<Fit> rough = roughFits(scan, preparedProbes(sound, given), given, breadth);
            if (rough.front().loss > 0.5 * std::exchange(roughLosses[how], rough.front().loss)) continue;
            const Evidence evidence(scan, probes, rough.front().mistakes, bound);
            Attempt attempt({scan, evidence.prepared, Level::Kind::Exact, judgedSide}, evidence, rough, bound);
            Explanation explanation = attempt.finish(given, evidence);
            double share = attempt.leftShare();
            // Faint intensities are nearly a constant less our values.
            if (const Mistakes& found = explanation.mistakes;
                found.valueScale() < 0 && found[Parameter::AddedValue] > 0 && forms.size() > 1) {
                Mistakes logged = found.with(ValueOffset, 0).with(ValueScale, 0).with(Transmission);
                logged.snapped.clear();
                const Probes prepared = preparedProbes(sound, logged);
                const Fit start = Level(scan, prepared, Level::Kind::Exact, judgedSide).refine(loosened(scan, logged), 4);
                const Evidence ofLogged(scan, probes, start.mistakes, bound);
                Attempt again({scan, ofLogged.prepared, Level::Kind::Exact, judgedSide}, ofLogged, {start}, bound);
                Explanation other = again.finish(scan.forced().with(Transmission), ofLogged);
                if (again.leftShare() < share) {
                    explanation = std::move(other);
                    share = again.leftShare();
                }
            }
            if (share < 1 && explanation.verdict != Verdict::Unexplained) return explanation;
            // A later attempt is a less likely one, so it must be clearly better.
            if (share > 0.5 * bestShare) continue;
            best = explanation;
            bestShare = share;
            if (share < 1e-3) return best;
        }
    }
    // A fit to another phantom finds sizes too, but they mean nothing.
    return bestShare < 0.1 ? best : Explanation{scan.forced()};
}

}  // namespace phantomscope::app::diagnosis
