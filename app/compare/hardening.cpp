#include "app/compare/hardening.h"

#include <algorithm>

#include "app/compare/among_voxels.h"
#include "app/compare/equivalents.h"
#include "app/compare/view_fit.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// Hardening has two sizes and bends every value, so it must remove most of the loss.
constexpr double mostLossWithHardening = 0.25;

/// Hardening is mistaken for another scale, another density or voxels, but never for noise alone.
bool mayHideHardening(const Explanation& found) {
    if (found.verdict == Verdict::Pass) return false;
    return found.verdict != Verdict::Noise || found.mistakes.has(ValueScale) || found.mistakes.has(OtherShape);
}

/// Without what may only have stood in for hardening.
Mistakes layoutAndGeometryOf(const MistakenScan& scan, Mistakes mistakes) {
    mistakes.snapped.clear();
    for (const CauseId id : {OtherShape, Wobble, ValueOffset}) mistakes = mistakes.with(id, 0);
    return loosened(scan, std::move(mistakes), std::array{ValueScale});
}

}  // namespace

std::optional<Explanation> withHardening(MistakenScan& scan, const Probes& probes, const Explanation& found,
                                         double bound, bool hasSteps) {
    if (!mayHideHardening(found)) return std::nullopt;
    const Mistakes base = layoutAndGeometryOf(scan, found.mistakes);
    const Probes first = preparedProbes({{probes.views.front()}, {probes.cells.front()}}, base);
    Level level(scan, first, Level::Kind::Exact, judgedSide);
    const Fit plain = level.measure(base);
    Parameters free = base.parametersOf(Transmission);
    free.push_back(Parameter::ExtraGain);

    Fit best = plain;
    // A correction leaves nothing of water's hardening, unless the scene has some.
    const auto isWater = [](const Shape& shape) { return shape.material == Shape().material; };
    const bool mayBeCorrected = !base.has(Transmission) && (scan.scene().exposure.hasSpectrum() ||
                                                            !std::ranges::all_of(scan.scene().phantom.shapes, isWater));
    for (const int how : {form::plain, form::plain + form::waterCorrected}) {
        if (how != form::plain && !mayBeCorrected) continue;
        Mistakes tube = base.with(BeamHardening, how);
        Parameters withTube = free;
        std::ranges::copy(tube.parametersOf(BeamHardening), std::back_inserter(withTube));
        Fit fit = level.refine(tube, withTube, 3).fit;
        // The sizes that were found have made up for some of the hardening.
        if (fit.loss < 2 * plain.loss) fit = level.refine(fit.mistakes, 6);
        if (fit.loss < best.loss) best = fit;
    }
    if (!(best.loss < mostLossWithHardening * plain.loss) || best.mistakes.valueScale() <= 0) return std::nullopt;
    const Mistakes counting = best.mistakes.with(BeamHardening, best.mistakes.formOf(BeamHardening) + form::counted);
    if (const Fit other = level.refine(counting, 8); other.loss < 0.95 * best.loss) best = other;

    const Evidence evidence(scan, probes, best.mistakes, bound);
    Attempt attempt({scan, evidence.prepared, Level::Kind::Exact, judgedSide}, evidence, {best}, bound);
    Mistakes given = scan.forced().with(Transmission, base.formOf(Transmission));
    given = given.with(BeamHardening, best.mistakes.formOf(BeamHardening));
    for (const Parameter size : given.parametersOf(BeamHardening)) given[size] = best.mistakes[size];
    Explanation hardened = concludeAllowingForVoxels(attempt, given, hasSteps);
    const auto leftBy = [&](const Explanation& explanation) {
        const Mistakes& mistakes = explanation.mistakes;
        return residualIn(scan, evidence.asRead, mistakes, bound).errors().rms * std::abs(scan.gainOf(mistakes));
    };
    const bool explainsMore = found.verdict == Verdict::Unexplained && hardened.verdict != Verdict::Unexplained;
    if (attempt.leftShare() > 0.01 || leftBy(hardened) > (explainsMore ? 1 : 0.6) * leftBy(found)) return std::nullopt;
    return hardened;
}

}  // namespace phantomscope::app::diagnosis
