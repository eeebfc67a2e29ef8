#include "app/compare/confirmation.h"

#include <algorithm>
#include <numeric>

#include "app/compare/cell_faults.h"
#include "app/compare/correction.h"
#include "app/compare/view_fit.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

/// The kind of a difference is judged from about this many cells. Its size is measured in all of them.
constexpr std::size_t judgedCells = 12'000'000;
/// So many of the worst views are looked at closely, besides those that the kind is judged from.
constexpr std::size_t mostWorstViews = 8;

/// The worst cell of one view.
struct Spike {
    double size = 0;        ///< How far it lies beyond our cells around it.
    double noiseScale = 1;  ///< How many times Poisson noise is larger there than in the air.
};

/// Among voxels or noise, whether some view or cell is far worse than the rest.
bool hasOddView(const std::vector<Errors>& views, const std::vector<Spike>& spikes, Verdict verdict,
                bool hasFittedFaces) {
    std::vector<double> largest, largestPerNoise, means;
    for (std::size_t view = 0; view < views.size(); ++view) {
        largest.push_back(views[view].max);
        largestPerNoise.push_back(views[view].max / spikes[view].noiseScale);
        means.push_back(views[view].rms);
    }
    // Voxels are far worse in the few views whose rays run along their faces. Fitting the faces helps the other views
    // most.
    const double ratio = verdict == Verdict::Noise ? 2 : (hasFittedFaces ? 12 : 5);
    const bool hasNoise = verdict == Verdict::Noise || verdict == Verdict::EdgesAndNoise;
    const auto isOdd = [&, usual = quantileOf(largest, 0.75),
                        usualPerNoise = quantileOf(largestPerNoise, 0.75)](const Spike& spike) {
        return spike.size > ratio * usual && (!hasNoise || spike.size / spike.noiseScale > ratio * usualPerNoise);
    };
    // One ray along a flat face may count as inside or outside, which spoils a view with no cell beyond its neighbours.
    const std::size_t worst = std::ranges::max_element(means) - means.begin();
    const bool isMisplaced = hasFittedFaces && spikes[worst].size < 0.1 * views[worst].max;
    return (!isMisplaced && means[worst] > 3 * ratio * quantileOf(means, 0.75)) || std::ranges::any_of(spikes, isOdd);
}

}  // namespace

Confirmation::Confirmation(MistakenScan& scan, const ViewSelection& views, ViewSource& source, const Comparison& found,
                           Mistakes mistakes, const Probes& probes, const ViewProgress& progress)
    : mistakes_(std::move(mistakes)) {
    const Stack stack{scan, views, source, found};
    if (mistakes_.has(CauseId::Wobble)) fitWobble(stack);
    ProbeViews ofProbes(probes, scan);
    const bool areCellsSuspect =
        cellFaultsIn(scan, mistakes_, found.ownNoise, probes.views, ofProbes, found.bound) != nullptr;
    if (areCellsSuspect) findCellFaults(stack);
    judge(stack, progress);
    // Any error that is alike in all views looks partly like an uneven gain.
    if (verdict_ == Verdict::Unexplained && mistakes_.has(CauseId::CellGain)) {
        mistakes_ = mistakes_.with(CauseId::CellGain, 0);
        mistakes_.cells = std::make_shared<const CellFaults>(CellFaults{mistakes_.cells->bad});
        judge(stack, [&](std::size_t /*done*/) { scan.throwIfStopped(); });
    }
    // A dead cell may lie in the shadow in none of the probes.
    if (hasLocalFault_ && !areCellsSuspect && probes.views.size() < views.size() && findCellFaults(stack))
        judge(stack, [&](std::size_t /*done*/) { scan.throwIfStopped(); });
}

void Confirmation::fitWobble(const Stack& stack) {
    const Mistakes steady = mistakes_.with(CauseId::Wobble, 0);
    for (std::size_t view = 0; view < stack.views.size(); ++view) {
        const SelectedView& own = stack.views[view];
        const View cells = preparedView(steady, stack.scan.read(stack.source, view));
        mistakes_.wobble[own.number] = fitView(stack.scan, steady, own, cells, wobbleParameters(stack.scan)).added;
    }
}

bool Confirmation::findCellFaults(const Stack& stack) {
    mistakes_.cells =
        cellFaultsIn(stack.scan, mistakes_, stack.found.ownNoise, stack.views, stack.source, stack.found.bound);
    if (!mistakes_.cells) return false;
    const CellFaults& faults = *mistakes_.cells;
    mistakes_ = mistakes_.with(CauseId::BadCells, faults.bad.empty() ? 0 : form::plain);
    mistakes_ =
        mistakes_.with(CauseId::CellGain, faults.offsets.empty() && faults.extraGains.empty() ? 0 : form::plain);
    return true;
}

void Confirmation::judge(const Stack& stack, const ViewProgress& progress) {
    const double bound = stack.found.bound;
    const auto undoneAt = [&](std::size_t view) {
        const View ours = stack.scan.image(mistakes_, stack.views[view], stack.found.ownNoise);
        return undo(stack.scan, mistakes_, {ours, stack.scan.read(stack.source, view)}, bound);
    };
    const std::size_t views = stack.views.size();
    const std::size_t stride = std::min(views * stack.source.shape().cells() / judgedCells, views / 4) + 1;
    Residual residual(bound, stack.scan, mistakes_);
    residual.trustFittedFaces();
    SquareSum all;
    Gaps blank;
    std::vector<Spike> spikes;
    unwritten_ = {};
    viewErrors_.clear();
    struct Figures {
        Errors errors;
        SquareSum squares;
        Spike spike;
        std::uint64_t unwritten = 0;
        Residual residual;
    };
    const auto measure = [&, none = residual](std::size_t view, const ViewPair& asRead) {
        const auto [pair, unwritten] = undo(stack.scan, mistakes_, asRead, bound);
        Figures own{.unwritten = unwritten, .residual = none};
        own.errors = errorsOf(pair, &own.squares);
        const auto [columns, rows] = pair.ours.size();
        const auto worst = static_cast<int>(own.errors.worstCell);
        const gpu::ExamineCell step{pair.cells(), {worst % columns, worst / columns, worst, columns, rows}};
        const auto [ours, beyond] = stack.scan.workspace().run({1}, step).sums;
        own.spike = {beyond, 1 / std::sqrt(std::clamp(stack.scan.law().transmissionOf(ours), 1e-6, 1.0))};
        if (view % stride == 0) own.residual.add(pair);
        return own;
    };
    const auto use = [&](std::size_t view, const Figures& own) {
        progress(view);
        viewErrors_.push_back(own.errors);
        all.merge(own.squares);
        spikes.push_back(own.spike);
        unwritten_.add(own.unwritten, stack.views[view].number);
        if (own.unwritten == stack.source.shape().cells()) blank.add(own.unwritten, stack.views[view].number);
        residual.merge(own.residual);
    };
    forEachPair(stack.scan, mistakes_, stack.found.ownNoise, stack.views, stack.source, measure, use);
    errors_ = {std::ranges::max(viewErrors_, {}, &Errors::max).max, std::sqrt(all.mean())};
    verdict_ = residual.verdict();
    // Where ours look nothing like theirs, a block of zeros may well be air.
    if (verdict_ == Verdict::Unexplained && errors_.rms > 0.3 * stack.found.spread) unwritten_ = blank;

    std::vector<std::size_t> worst(views);
    std::iota(worst.begin(), worst.end(), 0);
    std::erase_if(worst, [&](std::size_t view) { return view % stride == 0 || viewErrors_[view].max <= bound; });
    for (const auto figure : {&Errors::max, &Errors::rms}) {
        std::ranges::stable_sort(worst, std::greater(), [&](std::size_t view) { return viewErrors_[view].*figure; });
        for (const std::size_t view : std::span(worst).first(std::min(worst.size(), mostWorstViews / 2))) {
            residual.add(undoneAt(view).pair);
        }
    }
    place_ = residual.place();
    hasLocalFault_ = verdict_ == Verdict::Pass ? residual.hasLocalFault()
                                               : hasOddView(viewErrors_, spikes, verdict_, !mistakes_.snapped.empty());
}

}  // namespace phantomscope::app::diagnosis
