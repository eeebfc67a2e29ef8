#include "app/compare/among_voxels.h"

#include <algorithm>
#include <iterator>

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

/// Without each mistake of the scanner or the phantom whose loss is within this factor of all that is left. Several
/// such mistakes together can imitate what voxels do to a plain phantom.
Mistakes withoutWeakMistakes(Level& level, const Mistakes& mistakes) {
    constexpr double mostLossRatio = 12;
    using enum CauseId;
    const double most = mostLossRatio * level.measure(mistakes).loss;
    Mistakes bare = mistakes;
    for (const CauseId id :
         {CurvedDetector, DetectorTilt, DetectorShift, AxisOffset, Distances, SizeScale, PhantomShift, ValueOffset}) {
        if (bare.has(id) && level.measure(bare.with(id, 0)).loss < most) bare = bare.with(id, 0);
    }
    return bare;
}

/// Whether the values, the size or the phantom's place are off, but by no more than voxels might make them.
bool hasSmallSizes(const MistakenScan& scan, const Mistakes& mistakes) {
    const auto isSmall = [](double size, double most) { return size != 0 && std::abs(size) < most; };
    const double zoom = scan.scanner().zoomOf(mistakes);
    return isSmall(mistakes[Parameter::ExtraGain], 0.1) || isSmall(zoom - 1, 0.03) ||
           isSmall(glm::length(mistakes.phantomShiftMm()), cellAtAxisMm(scan, mistakes));
}

std::vector<Fit> startsAmongVoxels(Attempt& plain, const Mistakes& simplest) {
    std::vector<Fit> starts{{simplest}};
    Mistakes blameless = simplest;
    for (const CauseId id : simplest.ids()) {
        if (mayBeSnapping(plain.level().scan(), simplest, id)) blameless = blameless.with(id, 0);
    }
    if (blameless != simplest) starts.push_back({blameless});
    const Mistakes bare = withoutWeakMistakes(plain.level(), simplest);
    if (bare != simplest && bare != blameless) starts.push_back({bare});
    starts.insert(starts.end(), plain.exactFits().begin(), plain.exactFits().end());
    return starts;
}

/// Adds the places of the faces, from `likeliest` on, where that removes a good part of the error. The verdict is
/// `Unexplained` if the result is no work of voxels.
Explanation withFacesFitted(Attempt& plain, Explanation explanation, const Mistakes& likeliest) {
    Level& level = plain.level();
    const MistakenScan& scan = level.scan();
    const auto lossOf = [&](const Mistakes& own) { return plain.judge().beyondNoise(level.measure(own, {}).fit.loss); };
    Mistakes moved = withFacesSnapped(level, likeliest);
    if (!singleRaysRunAlongFaces(scan, moved)) moved = plain.withBetterRays(moved);
    moved = withFacesSnapped(level, level.refine(moved, 2).mistakes);
    const double loss = lossOf(moved);
    if (loss > 0.8 * lossOf(explanation.mistakes)) return explanation;
    const Verdict verdict = plain.judge().residualOf(moved).verdict();
    const double ofFlatFaces = lossOf(withOnlyFlatFacesMoved(scan, moved));
    if (ofFlatFaces > (verdict == Verdict::Noise ? mostMoveOverHiddenSteps : mostMoveOverSteps) * loss ||
        (verdict == Verdict::Pass && !scan.hasOnlyFacesAlongGrid() && ofFlatFaces > 2 * loss)) {
        explanation.hasOtherSurfaces = true;
        explanation.verdict = Verdict::Unexplained;
        return explanation;
    }
    const bool showedSteps = showsSteps(explanation.verdict);
    if (showedSteps && verdict == Verdict::Unexplained) return explanation;
    if (!showedSteps && !showsSteps(verdict) && !scan.hasOnlyFacesAlongGrid()) {
        explanation.verdict = Verdict::Unexplained;
        return explanation;
    }
    explanation.mistakes = moved;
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
    // The errors of the faces were worked out for one layout of the cells, and its flips.
    if (explanation.mistakes.has(CauseId::Transposed) != simplest.has(CauseId::Transposed)) return std::nullopt;
    return withFacesFitted(plain, explanation, errors->withFacesMoved(again.level().measure(explanation.mistakes, {})));
}

}  // namespace

Explanation concludeAllowingForVoxels(Attempt& attempt, const Mistakes& given, bool hasSteps) {
    const Mistakes simplest = attempt.judge().winner().mistakes;
    const Mistakes closest = attempt.judge().bestFit().mistakes;
    Explanation plain = attempt.conclude(given);
    // Voxels leave no steps on a phantom whose faces all lie along their grid. Nor is a wobble's remainder judged.
    const bool lacksSteps = attempt.level().scan().hasOnlyFacesAlongGrid();
    const bool wobbles = plain.mistakes.has(CauseId::Wobble);
    const bool isSettled =
        plain.verdict == Verdict::Pass || (plain.verdict == Verdict::Noise && attempt.judge().isPureNoise());
    const bool blamesFaces =
        !plain.mistakes.shapes.empty() && movesOnlyFlatFaces(attempt.level().scan(), plain.mistakes);
    const bool isFinal =
        isSettled && !blamesFaces && !hasSteps && !wobbles && !(lacksSteps && plain.mistakes.shapes.size() > 1);
    const bool mayHideVoxels = plain.verdict == Verdict::Noise && hasSmallSizes(attempt.level().scan(), plain.mistakes);
    if (isFinal && !mayHideVoxels) return plain;

    const std::optional<Explanation> ofVoxels = explainedAmongVoxels(attempt, given, simplest, closest);
    if (ofVoxels && mayHideVoxels) {
        std::ranges::copy_if(plain.mistakes.ids(), std::back_inserter(plain.doubtedAmongVoxels),
                             [&](CauseId id) { return !ofVoxels->mistakes.has(id); });
    }
    if (isFinal) return plain;
    if (ofVoxels && hasSteps) return *ofVoxels;
    if (ofVoxels && ofVoxels->hasOtherSurfaces && showsSteps(plain.verdict)) return *ofVoxels;
    if (!ofVoxels || ofVoxels->verdict == Verdict::Unexplained) return plain;
    const auto lossOf = [&](const Explanation& own) { return attempt.level().measure(own.mistakes, {}).fit.loss; };
    if (wobbles && lossOf(*ofVoxels) > 1.5 * lossOf(plain)) return plain;
    const bool noiseHidesSteps =
        ofVoxels->verdict == Verdict::Noise && (plain.verdict != Verdict::Noise || blamesFaces);
    return showsSteps(ofVoxels->verdict) || lacksSteps || noiseHidesSteps ? *ofVoxels : plain;
}

}  // namespace phantomscope::app::diagnosis
