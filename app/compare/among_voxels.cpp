#include "app/compare/among_voxels.h"

#include "app/compare/snapped_faces.h"
#include "app/compare/voxel_errors.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Voxels leave less than this share of the views' power.
constexpr double mostShareOfVoxels = 0.05;
/// Wide bins keep the moves of faces within one of them.
constexpr double sideAmongVoxels = 64;
/// Steps are larger than the mean move that they give a surface. A move with this many times their power has none.
constexpr double mostMoveOverSteps = 15;
/// The same where noise hides whatever steps there are.
constexpr double mostMoveOverHiddenSteps = 4;

std::vector<Fit> startsAmongVoxels(Attempt& plain, const Mistakes& simplest) {
    std::vector<Fit> starts{{simplest}};
    Mistakes blameless = simplest;
    for (const CauseId id : simplest.ids()) {
        if (mayBeSnapping(plain.level().scan(), simplest, id)) blameless = blameless.with(id, 0);
    }
    if (blameless != simplest) starts.push_back({blameless});
    starts.insert(starts.end(), plain.exactFits().begin(), plain.exactFits().end());
    return starts;
}

/// Adds the places of the faces, from `likeliest` on, where that removes a good part of the error. Nothing if the
/// result is no work of voxels.
std::optional<Explanation> withFacesFitted(Attempt& plain, Explanation explanation, const Mistakes& likeliest) {
    Level& level = plain.level();
    const MistakenScan& scan = level.scan();
    const auto lossOf = [&](const Mistakes& own) { return plain.judge().beyondNoise(level.measure(own, {}).fit.loss); };
    std::optional<Fit> moved = withFacesSnapped(level, likeliest);
    if (moved) {
        const bool keepsRays = singleRaysRunAlongFaces(scan, likeliest);
        const Mistakes traced = keepsRays ? moved->mistakes : plain.withBetterRays(moved->mistakes);
        moved = withFacesSnapped(level, level.refine(traced, 2).mistakes);
    }
    if (!moved) return explanation;
    const double loss = lossOf(moved->mistakes);
    if (loss > 0.8 * lossOf(explanation.mistakes)) return explanation;
    const Verdict verdict = plain.judge().residualOf(moved->mistakes).verdict();
    const double ofFlatFaces = lossOf(withOnlyFlatFacesMoved(scan, moved->mistakes));
    if (ofFlatFaces > (verdict == Verdict::Noise ? mostMoveOverHiddenSteps : mostMoveOverSteps) * loss ||
        (verdict == Verdict::Pass && !scan.hasOnlyFacesAlongGrid() && ofFlatFaces > 2 * loss)) {
        explanation.hasOtherSurfaces = true;
        explanation.verdict = Verdict::Unexplained;
        return explanation;
    }
    const bool showedSteps = showsSteps(explanation.verdict);
    if (showedSteps && verdict == Verdict::Unexplained) return explanation;
    if (!showedSteps && !showsSteps(verdict) && !scan.hasOnlyFacesAlongGrid()) return std::nullopt;
    explanation.mistakes = moved->mistakes;
    explanation.verdict = verdict;
    return explanation;
}

std::optional<Explanation> explainedAmongVoxels(Attempt& plain, const Mistakes& given, const Mistakes& simplest,
                                                const Mistakes& closest) {
    if (plain.leftShare() > mostShareOfVoxels) return std::nullopt;
    Level level(plain.level().scan(), plain.evidence().prepared, Level::Kind::Exact, sideAmongVoxels);
    Judge ofNoise(level, plain.evidence().asRead, plain.bound());
    ofNoise.add(level.measure(closest));
    const std::optional<VoxelErrors> errors = voxelErrorsOf(level, simplest, closest, ofNoise);
    if (!errors) return std::nullopt;
    level.whitenWith(errors->whitening, simplest);
    Attempt again(std::move(level), plain.evidence(), startsAmongVoxels(plain, simplest), plain.bound());
    const Explanation explanation = again.conclude(given);
    return withFacesFitted(plain, explanation, errors->withFacesMoved(again.level().measure(explanation.mistakes, {})));
}

}  // namespace

Explanation concludeAllowingForVoxels(Attempt& attempt, const Mistakes& given) {
    const Mistakes simplest = attempt.judge().winner().mistakes;
    const Mistakes closest = attempt.judge().bestFit().mistakes;
    Explanation plain = attempt.conclude(given);
    // Voxels leave no steps on a phantom whose faces all lie along their grid. Nor is a wobble's remainder judged.
    const bool lacksSteps = attempt.level().scan().hasOnlyFacesAlongGrid();
    const bool wobbles = plain.mistakes.has(CauseId::Wobble);
    const bool isSettled =
        plain.verdict == Verdict::Pass || (plain.verdict == Verdict::Noise && attempt.judge().isPureNoise());
    if (isSettled && !wobbles && !(lacksSteps && plain.mistakes.shapes.size() > 1)) return plain;

    const std::optional<Explanation> ofVoxels = explainedAmongVoxels(attempt, given, simplest, closest);
    if (ofVoxels && ofVoxels->hasOtherSurfaces && showsSteps(plain.verdict)) return *ofVoxels;
    if (!ofVoxels || ofVoxels->verdict == Verdict::Unexplained) return plain;
    const auto lossOf = [&](const Explanation& own) { return attempt.level().measure(own.mistakes, {}).fit.loss; };
    if (wobbles && lossOf(*ofVoxels) > 1.5 * lossOf(plain)) return plain;
    const bool noiseHidesSteps = ofVoxels->verdict == Verdict::Noise && plain.verdict != Verdict::Noise;
    return showsSteps(ofVoxels->verdict) || lacksSteps || noiseHidesSteps ? *ofVoxels : plain;
}

}  // namespace phantomscope::app::diagnosis
