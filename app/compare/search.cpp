// The last stage of the search: the candidates are fitted on whole views, and the rules choose among them.
#include "app/compare/search.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "app/compare/candidates.h"
#include "app/compare/correction.h"
#include "app/compare/guesses.h"
#include "app/compare/residual.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

constexpr int finalistsOfEachCount = 10;
constexpr std::size_t maxAlike = 2;

struct Finalist {
    Fit fit;
    Verdict verdict;
    Residual residual;
    double lossPerSquare;  ///< It turns a mean square in our units into a loss.
    double cells;
    double binnedLoss;  ///< Of the candidate that it came from.

    const Mistakes& mistakes() const { return fit.mistakes; }
};

/// Whether `rival` fits so much better that `held` cannot be the whole story. A further mistake must gain more than
/// a different one, since it can always gain a little.
bool refutes(const Finalist& rival, const Finalist& held) {
    if (held.verdict == Verdict::Pass) return false;
    const bool further = rival.mistakes().count() > held.mistakes().count();
    if (held.verdict == Verdict::Noise || rival.verdict == Verdict::Noise) {
        const double byChance =
            further ? 50 / held.cells + 0.005 + held.residual.biasShare() : 15 / held.cells + 0.0005;
        return held.fit.loss > rival.fit.loss * (1 + byChance);
    }
    const double noise = std::min(held.residual.noiseVariance() * held.lossPerSquare, 0.9 * held.fit.loss);
    const double gain = (held.fit.loss - rival.fit.loss) / (held.fit.loss - noise);
    // Blur lowers the peaks, and a value scale would follow it at the cost of the mass.
    return gain > (further ? 0.25 : 0.03) && (rival.residual.lasting() <= held.residual.lasting() || gain > 0.75);
}

bool includes(const Mistakes& more, const Mistakes& fewer) {
    return std::ranges::all_of(fewer.ids(), [&](CauseId id) { return more.has(id); });
}

class Judge {
public:
    Judge(MistakenScan& scan, const Probes& probes, double bound)
        : scan_(scan), probes_(probes), whole_(scan, probes, Level::Kind::Whole), bound_(bound) {}

    bool passes(const Mistakes& mistakes) { return examine(mistakes, 0).verdict == Verdict::Pass; }

    std::optional<Explanation> choose(const Candidates& candidates) {
        for (int count = 0; count <= maxMistakes; ++count) {
            int taken = 0;
            for (const Fit& set : candidates.sets) {
                if (set.mistakes.count() == count && taken++ < finalistsOfEachCount) enter(set);
            }
            if (const Finalist* passing = winner(count); passing != nullptr && passing->verdict == Verdict::Pass) {
                return explain(*passing, candidates);
            }
        }
        // If this one refutes them all, there are more mistakes than may be named.
        enter({candidates.loosest, HUGE_VAL});
        for (int count = 0; count <= maxMistakes; ++count) {
            if (const Finalist* best = winner(count)) return explain(*best, candidates);
        }
        return std::nullopt;
    }

private:
    Finalist examine(const Mistakes& mistakes, double binnedLoss) {
        const Fit fit = whole_.refine(mistakes, 8);
        Residual residual(bound_, scan_.scene().exposure.attenuationPerMm);
        for (std::size_t view = 0; view < probes_.views.size(); ++view) {
            residual.add(
                undo(scan_, fit.mistakes, scan_.image(fit.mistakes, probes_.views[view]), probes_.cells[view], bound_)
                    .pair);
        }
        const auto cells = std::ranges::count_if(whole_.theirs(mistakes), [](float cell) { return !std::isnan(cell); });
        const double unit = mistakes.has(Transmission) ? scan_.scene().exposure.attenuationPerMm : 1;
        return {fit,
                residual.verdict(),
                residual,
                std::pow(unit * fit.mistakes.valueScale, 2),
                static_cast<double>(cells),
                binnedLoss};
    }

    /// Sub-rays do not show in binned views, so each set is also tried without them here.
    void enter(const Fit& set) {
        const Finalist& plain = finalists_.emplace_back(examine(set.mistakes, set.loss));
        if (plain.verdict == Verdict::Pass || scan_.formsOf(OneRayPerCell).empty()) return;
        const Mistakes oneRay = plain.mistakes().with(OneRayPerCell);
        if (whole_.measure(oneRay).loss < plain.fit.loss) finalists_.push_back(examine(oneRay, set.loss));
    }

    /// Short of a pass, each mistake must earn its place: a verdict that merely tips over is no evidence.
    bool stands(const Finalist& held) const {
        if (held.verdict == Verdict::Pass || held.verdict == Verdict::Unexplained) return held.verdict == Verdict::Pass;
        return std::ranges::none_of(finalists_, [&](const Finalist& other) {
            return refutes(other, held) ||
                   (other.mistakes().count() < held.mistakes().count() && !refutes(held, other));
        });
    }

    const Finalist* winner(int count) const {
        const auto rank = [](const Finalist& one) {
            return std::tuple(one.verdict != Verdict::Pass, one.mistakes().ids(), one.fit.loss);
        };
        const Finalist* best = nullptr;
        for (const Finalist& one : finalists_) {
            if (one.mistakes().count() == count && stands(one) && (best == nullptr || rank(one) < rank(*best)))
                best = &one;
        }
        return best;
    }

    Explanation explain(const Finalist& best, const Candidates& candidates) {
        std::vector<Fit> others = candidates.sets;
        std::ranges::stable_sort(others, {},
                                 [](const Fit& set) { return std::pair(set.mistakes.count(), set.mistakes.ids()); });
        std::vector<Mistakes> named{best.mistakes()};
        int tries = 0;
        for (const Fit& other : others) {
            const Mistakes set = other.mistakes.with(OneRayPerCell, best.mistakes().formOf(OneRayPerCell));
            if (std::ranges::any_of(named, [&](const Mistakes& known) { return includes(set, known); })) continue;
            if (set.count() < best.mistakes().count() || other.loss > 1.2 * best.binnedLoss + tinyLoss(best)) continue;
            if (named.size() > maxAlike || ++tries > finalistsOfEachCount) break;
            const Finalist rival = examine(set, other.loss);
            const double slack = best.verdict == Verdict::Pass ? tinyLoss(best) : 0;
            if (rival.verdict == best.verdict &&
                std::abs(rival.fit.loss - best.fit.loss) <= 1e-3 * best.fit.loss + slack) {
                named.push_back(rival.mistakes());
            }
        }
        return {named.front(), {named.begin() + 1, named.end()}};
    }

    /// The loss of a difference of a tenth of the tolerance in every cell.
    double tinyLoss(const Finalist& of) const { return 0.01 * bound_ * bound_ * of.lossPerSquare; }

    MistakenScan& scan_;
    const Probes& probes_;
    Level whole_;
    double bound_;
    std::deque<Finalist> finalists_;
};

/// Line integrals, intensities, or both with the likelier first. Intensities are positive, and brightest at the sides.
std::vector<int> transmissionForms(const MistakenScan& scan, const Probes& probes) {
    double positive = 0, negative = 0;
    SquareSum all, sides;
    const std::size_t columns = scan.gridOf(scan.forced()).columns;
    for (const std::vector<float>& view : probes.cells) {
        for (std::size_t cell = 0; cell < view.size(); ++cell) {
            if (!std::isfinite(view[cell])) continue;
            positive += view[cell] > 0 ? 1 : 0;
            negative += view[cell] < 0 ? 1 : 0;
            all.add(view[cell]);
            if (cell % columns == 0) sides.add(view[cell]);
        }
    }
    if (negative > 0.01 * all.count || positive < 0.25 * all.count || sides.sum == 0) return {0};
    if (sides.mean() > all.mean()) return {form::plain, 0};
    return {0, form::plain};
}

}  // namespace

std::optional<Explanation> search(MistakenScan& scan, const Probes& probes, double tolerance, double peak) {
    // Unwritten cells may be all that is wrong, or a few views that are not among these.
    if (Judge(scan, probes, tolerance * peak).passes(scan.forced())) return Explanation{scan.forced()};
    for (const int how : transmissionForms(scan, probes)) {
        const Candidates candidates = candidatesFor(scan, probes, scan.forced().with(Transmission, how), tolerance);
        if (auto explanation = Judge(scan, probes, tolerance * peak).choose(candidates)) return explanation;
    }
    return std::nullopt;
}

}  // namespace phantomscope::app::diagnosis
