#include "app/compare/survey.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/base/errors.h"
#include "app/compare/correction.h"
#include "app/compare/residual.h"
#include "app/compare/view_verdict.h"

namespace phantomscope::app::diagnosis {
namespace {

/// The covariance of neighbouring cells, to which noise and lone hot cells add nothing. A large view is sampled.
double contrastOf(const View& view) {
    const int stride = view.cells() / 20'011 + 1;
    const gpu::Size samples{(view.cells() + stride - 2) / stride};
    const auto [count, firsts, seconds, products] =
        view.workspace().run(samples, gpu::SampleNeighbours{view.data(), stride}).sums;
    if (count == 0) return 0;
    return std::abs(products / count - firsts / count * (seconds / count));
}

}  // namespace

void Gaps::add(std::uint64_t count, int view) {
    if (count == 0) return;
    if (views++ == 0) firstView = view;
    cells += count;
}

Survey::Survey(MistakenScan& scan, const ViewSelection& views, ViewSource& source, double tolerance,
               const ViewProgress& progress)
    : scan_(scan), views_(views), source_(source) {
    result_.ownNoise = hasOwnNoise();
    SquareSum all;
    double ourSquares = 0;
    // A dead cell of the scene's own must not widen the tolerance.
    const gpu::Exposure exposure = exposureOf(scan.scene());
    const std::optional<double> dead = result_.ownNoise ? valueOfDeadCells(exposure) : std::nullopt;
    struct Figures {
        Errors found;
        SquareSum squares;
        double peak = 0, ourSquares = 0, contrast = 0;
    };
    const auto measure = [&](std::size_t /*view*/, const ViewPair& asRead) {
        const ViewPair pair{asRead.ours, scan.arranged(scan.forced(), asRead.theirs)};
        const auto ours = runOver(pair.ours, gpu::SumSquares{.cells = pair.ours.data(),
                                                             .below = static_cast<float>(dead.value_or(HUGE_VAL))});
        // Without dead cells to leave out, an infinite one of ours is an overflow.
        Figures own{.peak = dead || std::isfinite(ours.sums[0]) ? ours.highest() : HUGE_VAL,
                    .ourSquares = ours.sums[0],
                    .contrast = contrastOf(pair.theirs)};
        own.found = errorsOf(pair, &own.squares);
        return own;
    };
    forEachPair(
        scan, scan.forced(), result_.ownNoise, views, source, measure, [&](std::size_t view, const Figures& own) {
            progress(view);
            result_.peak = std::max(result_.peak, own.peak);
            ourSquares += own.ourSquares;
            all.merge(own.squares);
            result_.views.push_back({own.found, own.found});
            result_.found.max = std::max(result_.found.max, own.found.max);
            notFinite_.add(source.shape().cells() - static_cast<std::size_t>(own.squares.count), views[view].number);
            contrasts_.push_back(own.contrast);
        });
    result_.found.rms = std::sqrt(all.mean());
    result_.spread = std::sqrt(ourSquares / static_cast<double>(views.size() * source.shape().cells()));
    result_.showingViews = showingViews();
    result_.left = result_.found;
    result_.bound = tolerance * result_.peak;
    if (!std::isfinite(result_.bound))
        throw InputError("the scene's own noisy projections overflow float32; raise exposure.attenuation_per_mm");
}

/// Noise and faults from the same seed are the same in nearly every cell, and others only by chance. The shadows are
/// asked apart from the air, which agrees whatever the geometry.
bool Survey::hasOwnNoise() const {
    const Exposure& exposure = scan_.scene().exposure;
    if (!exposure.isRandom()) return false;
    const std::size_t view = views_.size() / 2;
    const auto [noisy, theirs] = pairAsFound(scan_, views_[view], scan_.read(source_, view), true);
    const View clean = scan_.image(scan_.forced(), views_[view]);
    // A count is drawn whole, so it hides the rounding of a projector, and a gain does not.
    const float nearShare = exposure.photons > 0 ? 1e-3F : 0.2F;
    const auto [changed, changedAlike, shaded, shadedAlike] =
        runOver(clean, gpu::MatchNoise{clean.data(), noisy.data(), theirs.data(), nearShare}).sums;
    return changedAlike > 0.8 * changed && shadedAlike >= 0.5 * shaded;
}

/// Reads again each view that has a cell outside the bound, which is known only after the first pass. The worst view
/// comes first, since one failure settles it.
std::optional<std::uint64_t> Survey::excusedCells() const {
    std::vector<std::size_t> order(views_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto largestError = [&](std::size_t view) { return result_.views[view].found.max; };
    std::erase_if(order, [&](std::size_t view) { return largestError(view) <= result_.bound; });
    std::ranges::stable_sort(order, std::greater(), largestError);

    const Scene& scene = scan_.scene();
    const gpu::Exposure exposure = result_.ownNoise ? exposureOf(scene) : gpu::Exposure{{}, scan_.law()};
    std::uint64_t total = 0;
    for (const std::size_t view : order) {
        scan_.throwIfStopped();
        const gpu::Model model = gpu::inView(scan_.model(), views_[view].position.view);
        std::vector<GrazingRays> rays;
        for (const gpu::Pose& pose :
             posesOverSpot(poseOf(scene.scanner, views_[view].position), focalSpotOf(scene.scanner)))
            rays.emplace_back(model, pose, detectorOf(scene.scanner));
        const ViewPair pair = pairAsFound(scan_, views_[view], scan_.read(source_, view), result_.ownNoise);
        const auto excused = excusedCellsOf(pair, rays, result_.bound, exposure);
        if (!excused) return std::nullopt;
        total += *excused;
    }
    return total;
}

std::vector<int> Survey::showingViews() const {
    std::vector<double> sorted = contrasts_;
    std::ranges::sort(sorted, std::greater());
    // A few views may be far brighter than the rest through a fault of their own.
    const double least = 0.05 * sorted[sorted.size() / 8 > 0 && sorted[sorted.size() / 8] > 0 ? sorted.size() / 8 : 0];
    std::vector<int> showing;
    for (std::size_t view = 0; view < views_.size(); ++view) {
        if (contrasts_[view] > least) showing.push_back(static_cast<int>(view));
    }
    return showing;
}

}  // namespace phantomscope::app::diagnosis
