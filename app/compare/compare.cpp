#include "app/compare/compare.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/base/errors.h"
#include "app/compare/correction.h"
#include "app/compare/messages.h"
#include "app/compare/residual.h"
#include "app/compare/view_verdict.h"
#include "app/io/images/stack_fit.h"
#include "app/scan/projections.h"

namespace phantomscope::app {
namespace {

using namespace diagnosis;

ViewPair pairAsFound(MistakenScan& scan, const SelectedView& view, std::vector<float> stored, bool noisy) {
    Image ours = scan.image(scan.forced(), view, noisy);
    return {std::move(ours), scan.arranged(scan.forced(), std::move(stored))};
}

class Job {
public:
    Job(const Scene& scene, const ViewSelection& views, ViewSource& source, double tolerance, gpu::Projector& projector,
        const JobControl& control)
        : views_(views),
          source_(source),
          tolerance_(tolerance),
          control_(control),
          scan_(scene, source.shape(), projector, control.stop) {}

    Comparison run() {
        result_.ownNoise = hasOwnNoise();
        survey();
        const bool within = scan_.forced().count() == 0 && everyViewPasses();
        result_.passed = within && notFinite_.cells == 0;
        if (notFinite_.cells > 0) result_.causes.push_back(notFiniteCause(notFinite_));
        if (!within) diagnose();
        report(2 * views_.size());
        return std::move(result_);
    }

private:
    void report(std::size_t done) const {
        gpu::throwIfStopped(control_.stop);
        if (control_.progress) control_.progress(done, 2 * views_.size());
    }

    /// Noise from the same seed is the same in nearly every cell, and other noise only by chance.
    bool hasOwnNoise() {
        if (scan_.scene().exposure.photons == 0) return false;
        const std::size_t view = views_.size() / 2;
        const Image noisy = scan_.image(scan_.forced(), views_[view], true);
        const Image clean = scan_.image(scan_.forced(), views_[view]);
        const Image theirs = scan_.arranged(scan_.forced(), source_.read(static_cast<int>(view)));
        std::size_t same = 0;
        for (std::size_t cell = 0; cell < theirs.cells.size(); ++cell) {
            const float own = theirs.cells[cell];
            if (std::abs(own - noisy.cells[cell]) < 1e-3F * std::abs(own - clean.cells[cell])) ++same;
        }
        return 10 * same > 8 * theirs.cells.size();
    }

    ViewPair pairAt(std::size_t view) {
        return pairAsFound(scan_, views_[view], source_.read(static_cast<int>(view)), result_.ownNoise);
    }

    /// Measures the errors of every view as found.
    void survey() {
        SquareSum all;
        for (std::size_t view = 0; view < views_.size(); ++view) {
            report(view);
            const auto [ours, theirs] = pairAt(view);
            float peak = 0;
            for (const float cell : ours.cells) peak = std::max(peak, std::abs(cell));
            result_.peak = std::max<double>(result_.peak, peak);
            leastPeak_ = std::min(leastPeak_, peak);
            if (std::ranges::all_of(theirs.cells, [](float cell) { return cell == 0; })) {
                blank_.add(theirs.cells.size(), views_[view].number);
            }

            SquareSum errors;
            Errors found;
            double sum = 0, products = 0, before = 0;
            for (std::size_t cell = 0; cell < ours.cells.size(); ++cell) {
                const double own = theirs.cells[cell];
                if (!std::isfinite(own)) continue;
                const double error = std::abs(own - ours.cells[cell]);
                errors.add(error);
                if (error > found.max) found = {.max = error, .worstCell = cell};
                sum += own;
                products += own * std::exchange(before, own);
            }
            found.rms = std::sqrt(errors.mean());
            result_.views.push_back({found, found});
            result_.found.max = std::max(result_.found.max, found.max);
            all.merge(errors);
            notFinite_.add(ours.cells.size() - static_cast<std::size_t>(errors.count), views_[view].number);
            // The covariance of neighbours, to which noise adds nothing.
            const double count = std::max(errors.count, 1.0);
            const double first = std::isfinite(theirs.cells[0]) ? theirs.cells[0] : 0;
            contrasts_.push_back(std::max((products + first * before) / count - std::pow(sum / count, 2), 0.0));
        }
        result_.found.rms = std::sqrt(all.mean());
        result_.left = result_.found;
        result_.bound = tolerance_ * result_.peak;
        if (!std::isfinite(result_.bound)) {
            throw InputError("the scene's own noisy projections overflow float32; raise exposure.attenuation_per_mm");
        }
    }

    /// Reads again each view that has a cell outside the bound, which is known only after the survey. The worst view
    /// comes first, since one failure settles it.
    bool everyViewPasses() {
        std::vector<std::size_t> order(views_.size());
        std::iota(order.begin(), order.end(), 0);
        const auto largestError = [&](std::size_t view) { return result_.views[view].found.max; };
        std::erase_if(order, [&](std::size_t view) { return largestError(view) <= result_.bound; });
        std::ranges::stable_sort(order, std::greater(), largestError);

        const Scene& scene = scan_.scene();
        const gpu::Model model = order.empty() ? gpu::Model() : modelOf(scene.phantom);
        std::uint64_t total = 0;
        for (const std::size_t view : order) {
            gpu::throwIfStopped(control_.stop);
            const GrazingRays rays(model, poseOf(scene.scanner, views_[view].position), detectorOf(scene.scanner));
            const auto excused =
                excusedCellsOf(pairAt(view), rays, result_.bound, result_.ownNoise ? &scene.exposure : nullptr);
            if (!excused) return false;
            total += *excused;
        }
        result_.excusedCells = total;
        return true;
    }

    /// Views that show something, at uneven steps so that no symmetry of the phantom or the scan makes them alike.
    Probes chooseProbes() {
        std::vector<double> sorted = contrasts_;
        std::ranges::sort(sorted, std::greater());
        const double least = 0.1 * sorted[sorted.size() / 20];
        std::vector<int> showing;
        for (std::size_t view = 0; view < views_.size(); ++view) {
            if (contrasts_[view] > least) showing.push_back(static_cast<int>(view));
        }
        const std::size_t wanted = std::clamp<std::size_t>(probeCells / source_.shape().cells(), 2, probePlaces.size());
        Probes probes;
        for (std::size_t probe = 0; probe < wanted && !showing.empty(); ++probe) {
            const auto view =
                showing.begin() + std::lround(probePlaces[probe] * static_cast<double>(showing.size() - 1));
            probes.views.push_back(views_[*view]);
            probes.cells.push_back(source_.read(*view));
            showing.erase(view);
        }
        return probes;
    }

    void diagnose() {
        const Probes probes = chooseProbes();
        std::optional<Explanation> explanation = Explanation{scan_.forced()};
        // Our own noise in the very same cells shows that the layout and the geometry are right.
        if (!probes.views.empty() && !result_.ownNoise) explanation = search(scan_, probes, tolerance_, result_.peak);
        const Verdict verdict = explanation ? confirm(*explanation) : Verdict::Unexplained;
        // Whatever their geometry is, a view of zeros is unwritten if all of ours show something.
        if (verdict == Verdict::Unexplained && blank_.cells > 0 && leastPeak_ > result_.bound) {
            result_.causes.push_back(unwrittenCause(blank_));
        }
        const auto addRest = [&](CauseId id) {
            result_.causes.push_back(
                causeOfRest(id, result_, views_, source_.shape(), scan_.gridOf(result_.mistakes).columns));
        };
        if (verdict == Verdict::Edges || verdict == Verdict::EdgesAndNoise) addRest(CauseId::EdgesOnly);
        if (verdict == Verdict::Noise || verdict == Verdict::EdgesAndNoise) addRest(CauseId::Noise);
        if (verdict == Verdict::Unexplained || hasLocalFault_ || result_.causes.empty()) addRest(CauseId::Unexplained);
    }

    /// Undoes the mistakes in every view, and names them only if they hold there.
    Verdict confirm(const Explanation& explanation) {
        const Mistakes& mistakes = explanation.mistakes;
        Residual residual(result_.bound, scan_.scene().exposure.attenuationPerMm);
        std::vector<ViewErrors> errors = result_.views;
        Gaps unwritten;
        for (std::size_t view = 0; view < views_.size(); ++view) {
            report(views_.size() + view);
            const Undone undone = undo(scan_, mistakes, scan_.image(mistakes, views_[view], result_.ownNoise),
                                       source_.read(static_cast<int>(view)), result_.bound);
            errors[view].left = residual.add(undone.pair);
            unwritten.add(undone.unwritten, views_[view].number);
        }
        if (residual.verdict() == Verdict::Unexplained) return Verdict::Unexplained;
        hasLocalFault_ = residual.verdict() == Verdict::Pass && residual.hasLocalFault();
        result_.mistakes = mistakes;
        result_.views = std::move(errors);
        result_.left = residual.errors();
        if (unwritten.cells > 0) result_.causes.push_back(unwrittenCause(unwritten));
        for (Cause& cause : causesOf(explanation, scan_.scene())) result_.causes.push_back(std::move(cause));
        return residual.verdict();
    }

    static constexpr std::size_t probeCells = 4'500'000;
    static constexpr std::array probePlaces{0.13, 0.9, 0.41, 0.66, 0.0, 0.29};

    const ViewSelection& views_;
    ViewSource& source_;
    double tolerance_;
    const JobControl& control_;
    MistakenScan scan_;
    Comparison result_;
    Gaps notFinite_, blank_;
    bool hasLocalFault_ = false;  ///< The mistakes explain all but a few cells or views.
    float leastPeak_ = HUGE_VALF;
    std::vector<double> contrasts_;
};

/// Their stack minus ours, as found. Ours come from the scan's projector, so any projector on the CPU can fill it.
class Differences final : public Projections {
public:
    Differences(MistakenScan& scan, const ViewSelection& views, ViewSource& theirs, bool noisy)
        : Projections(scan.scene(), views, Quantity::LineIntegral, "difference"),
          scan_(scan),
          theirs_(theirs),
          noisy_(noisy) {}

    Content content() const override { return Content::Differences; }

    void fill(gpu::Projector& /*projector*/, std::size_t first, gpu::Images& images,
              const gpu::StopCheck& /*stop*/) const override {
        for (int index = 0; index < images.views(); ++index) {
            const auto view = static_cast<int>(first) + index;
            ViewPair pair = pairAsFound(scan_, views()[view], theirs_.read(view), noisy_);
            std::ranges::transform(pair.theirs.cells, pair.ours.cells, pair.theirs.cells.begin(), std::minus());
            images.write(index, pair.theirs.cells);
        }
    }

private:
    MistakenScan& scan_;
    ViewSource& theirs_;
    bool noisy_;
};

}  // namespace

Comparison compare(const Scene& scene, const ViewSelection& views, ViewSource& source, const CompareOptions& options,
                   gpu::Projector& projector, const JobControl& control) {
    if (!(options.tolerance > 0 && options.tolerance <= 1)) {
        throw InputError("the tolerance is a share of the peak, so it must be above 0 and at most 1, not {}",
                         options.tolerance);
    }
    checkFit(source.shape(), scene.scanner.detector, views);
    return Job(scene, views, source, options.tolerance, projector, control).run();
}

ViewPair pairOf(const Scene& scene, const ViewSelection& views, ViewSource& source, std::size_t index,
                const Comparison& comparison, Showing showing, gpu::Projector& projector, const gpu::StopCheck& stop) {
    checkFit(source.shape(), scene.scanner.detector, views);
    MistakenScan scan(scene, source.shape(), projector, stop);
    const SelectedView& view = views.at(index);
    std::vector<float> stored = source.read(static_cast<int>(index));
    if (showing == Showing::AsFound || comparison.causes.empty() ||
        (comparison.causes.back().id == CauseId::Unexplained && comparison.mistakes.count() == 0)) {
        return pairAsFound(scan, view, std::move(stored), comparison.ownNoise);
    }
    return undo(scan, comparison.mistakes, scan.image(comparison.mistakes, view, comparison.ownNoise),
                std::move(stored), comparison.bound)
        .pair;
}

ExportResult writeDifference(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const Comparison& comparison, const ExportPlan& plan, gpu::Projector& projector,
                             const JobControl& control) {
    MistakenScan scan(scene, source.shape(), projector, control.stop);
    const Differences differences(scan, views, source, comparison.ownNoise);
    return runExport(differences, plan, *gpu::makeCpuProjector(gpu::Precision::Single, 1), control);
}

}  // namespace phantomscope::app
