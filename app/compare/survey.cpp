#include "app/compare/survey.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/base/errors.h"
#include "app/compare/correction.h"
#include "app/compare/least_squares.h"
#include "app/compare/residual.h"
#include "app/compare/view_verdict.h"

namespace phantomscope::app::diagnosis {
namespace {

/// The covariance of neighbouring cells, to which noise and lone hot cells add nothing. A large view is sampled.
double contrastOf(const std::vector<float>& cells) {
    const std::size_t stride = cells.size() / 20'011 + 1;
    double count = 1e-9, firsts = 0, seconds = 0, products = 0;
    for (std::size_t cell = 0; cell + 1 < cells.size(); cell += stride) {
        const double product = static_cast<double>(cells[cell]) * cells[cell + 1];
        if (!std::isfinite(product)) continue;
        ++count;
        firsts += cells[cell];
        seconds += cells[cell + 1];
        products += product;
    }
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
    const auto measure = [&](std::size_t /*view*/, ViewPair& pair) {
        pair.theirs = scan.arranged(scan.forced(), std::move(pair.theirs.cells));
        const Eigen::Map<const Eigen::ArrayXf> ours(pair.ours.cells.data(), std::ssize(pair.ours.cells));
        Figures own{
            .peak = dead ? (ours < static_cast<float>(*dead)).select(ours.abs(), 0).maxCoeff() : ours.abs().maxCoeff(),
            .ourSquares = dotOf(pair.ours.cells, pair.ours.cells),
            .contrast = contrastOf(pair.theirs.cells)};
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
    const auto [noisy, theirs] = pairAsFound(scan_, views_[view], source_.read(static_cast<int>(view)), true);
    const Image clean = scan_.image(scan_.forced(), views_[view]);
    // A count is drawn whole, so it hides the rounding of a projector, and a gain does not.
    const float nearShare = exposure.photons > 0 ? 1e-3F : 0.2F;
    double changed = 0, changedAlike = 0, shaded = 0, shadedAlike = 0;
    for (std::size_t cell = 0; cell < theirs.cells.size(); ++cell) {
        const float error = std::abs(theirs.cells[cell] - noisy.cells[cell]);
        const bool isAlike = error < nearShare * std::abs(theirs.cells[cell] - clean.cells[cell]);
        if (noisy.cells[cell] != clean.cells[cell]) {
            ++changed;
            changedAlike += isAlike ? 1 : 0;
        }
        if (clean.cells[cell] != 0) {
            ++shaded;
            shadedAlike += isAlike || error < 1e-3F * std::abs(clean.cells[cell]) ? 1 : 0;
        }
    }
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
        const ViewPair pair = pairAsFound(scan_, views_[view], source_.read(static_cast<int>(view)), result_.ownNoise);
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
