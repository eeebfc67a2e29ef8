#include "app/compare/search.h"

#include <cmath>

#include "app/compare/among_voxels.h"
#include "app/compare/equivalents.h"
#include "app/compare/rough_fits.h"
#include "app/compare/trusted_probes.h"
#include "app/compare/view_fit.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// Line integrals, intensities, or both with the likelier first. Intensities are positive, and brightest at the sides.
std::vector<int> transmissionForms(const MistakenScan& scan, const Probes& probes) {
    double positive = 0, negative = 0;
    SquareSum all, sides;
    const int columns = scan.gridOf(scan.forced()).columns;
    for (const View& view : probes.cells) {
        const auto sampleOf = [&](int stride) {
            return scan.workspace()
                .run({(view.cells() + stride - 1) / stride}, gpu::SampleSigns{view.data(), stride})
                .sums;
        };
        const auto [count, above, below, squares] = sampleOf(view.cells() / 50'021 + 1);
        positive += above;
        negative += below;
        all.merge({squares, count});
        const auto ofSide = sampleOf(columns);
        sides.merge({ofSide.back(), ofSide.front()});
    }
    if (negative > 0.01 * all.count || positive < 0.25 * all.count || sides.sum == 0) return {0};
    if (sides.mean() > all.mean()) return {form::plain, 0};
    return {0, form::plain};
}

}  // namespace

Explanation search(MistakenScan& scan, const Probes& probes, double bound, bool hasSteps) {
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
            Explanation explanation = concludeAllowingForVoxels(attempt, given, hasSteps);
            double share = attempt.leftShare();
            // Faint intensities are nearly a constant less our values.
            if (const Mistakes& found = explanation.mistakes;
                found.valueScale() < 0 && found[Parameter::AddedValue] > 0 && forms.size() > 1) {
                Mistakes logged = found.with(ValueOffset, 0).with(ValueScale, 0).with(Transmission);
                logged.snapped.clear();
                const Probes prepared = preparedProbes(sound, logged);
                const Fit start =
                    Level(scan, prepared, Level::Kind::Exact, judgedSide).refine(loosened(scan, logged), 4);
                const Evidence ofLogged(scan, probes, start.mistakes, bound);
                Attempt again({scan, ofLogged.prepared, Level::Kind::Exact, judgedSide}, ofLogged, {start}, bound);
                Explanation other = concludeAllowingForVoxels(again, scan.forced().with(Transmission), hasSteps);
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
