#include "app/compare/compare.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/base/errors.h"
#include "app/compare/confirmation.h"
#include "app/compare/conventions.h"
#include "app/compare/correction.h"
#include "app/compare/hardening.h"
#include "app/compare/messages.h"
#include "app/compare/remainder_messages.h"
#include "app/compare/survey.h"
#include "app/io/images/stack_fit.h"
#include "app/scan/projections.h"

namespace phantomscope::app {
namespace {

using namespace diagnosis;

Probes probesOf(const MistakenScan& scan, const Comparison& found, const ViewSelection& views, ViewSource& source) {
    constexpr std::size_t probeCells = 4'500'000;
    const std::size_t wanted =
        std::clamp<std::size_t>(probeCells / source.shape().cells(), 3, source.shape().cells() < 2500 ? 48 : 12);
    return spreadProbes(scan, found.showingViews, wanted, views, source);
}

class Job {
public:
    Job(const Scene& scene, const ViewSelection& views, ViewSource& source, const CompareOptions& options,
        gpu::Projector& projector, const JobControl& control)
        : views_(views),
          source_(source),
          options_(options),
          control_(control),
          scan_(scene, source.shape(), projector, control.stop) {}

    Comparison run() {
        const Survey survey(scan_, views_, source_, options_.tolerance, [this](std::size_t done) { report(done); });
        result_ = survey.comparison();
        result_.order = options_.order;
        const std::optional<std::uint64_t> excused = scan_.forced().count() == 0 ? survey.excusedCells() : std::nullopt;
        result_.excusedCells = excused.value_or(0);
        if (survey.notFinite().cells > 0) result_.causes.push_back(notFiniteCause(survey.notFinite()));
        if (!excused) diagnose();
        if (options_.isOrderWrong) nameOrder();
        if (!result_.names(CauseId::Unexplained))
            result_.convention = conventionOf(scan_, views_, source_.shape(), result_.mistakes, options_.order);
        result_.passed =
            std::ranges::all_of(result_.causes, [this](const Cause& cause) { return isAccepted(cause.id); });
        report(2 * views_.size());
        return std::move(result_);
    }

private:
    void report(std::size_t done) const {
        gpu::throwIfStopped(control_.stop);
        if (control_.progress) control_.progress(done, 2 * views_.size());
    }

    bool isAccepted(CauseId id) const {
        if (id == CauseId::Noise) return options_.acceptsNoise;
        return options_.acceptsVoxels && (id == CauseId::EdgesOnly || id == CauseId::OneRayPerCell);
    }

    void nameOrder() {
        result_.mistakes = result_.mistakes.with(CauseId::AxisOrder);
        const auto place = std::ranges::upper_bound(result_.causes, CauseId::AxisOrder, {}, &Cause::id);
        result_.causes.insert(place, orderCause(options_.order));
    }

    Explanation explain(const Probes& probes, bool hasSteps) {
        const Explanation found = search(scan_, probes, result_.bound, hasSteps);
        return withHardening(scan_, probes, found, result_.bound, hasSteps).value_or(found);
    }

    void diagnose() {
        const Probes probes = probesOf(scan_, result_, views_, source_);
        Explanation explanation{scan_.forced()};
        // Our own noise in the very same cells shows that the layout and the geometry are right.
        if (!probes.views.empty() && !result_.ownNoise) explanation = explain(probes, false);
        const auto confirm = [&] {
            return Confirmation(scan_, views_, source_, result_, explanation.mistakes, probes,
                                [this](std::size_t done) { report(views_.size() + done); });
        };
        Confirmation confirmed = confirm();
        // In the few views of the search, noise may have hidden the steps.
        if (explanation.verdict == Verdict::Noise && showsSteps(confirmed.verdict()) &&
            !scan_.parametersOf(explanation.mistakes).empty()) {
            explanation = explain(probes, true);
            confirmed = confirm();
        }
        if (confirmed.verdict() == Verdict::Unexplained && explanation.mistakes != scan_.forced() &&
            !(confirmed.errors().rms <
              result_.found.rms * std::max(1.0, 1 / std::abs(scan_.gainOf(explanation.mistakes))))) {
            explanation = {scan_.forced()};
            confirmed = confirm();
        }
        explanation.mistakes = result_.mistakes = confirmed.mistakes();
        result_.left = confirmed.errors();
        for (std::size_t view = 0; view < views_.size(); ++view)
            result_.views[view].left = confirmed.viewErrors()[view];
        nameCauses(explanation, confirmed);
    }

    void nameCauses(const Explanation& explanation, const Confirmation& confirmed) {
        std::vector<Cause>& causes = result_.causes;
        const bool onlySeemsStepped = explanation.hasOtherSurfaces && showsSteps(confirmed.verdict());
        const Verdict verdict = onlySeemsStepped ? Verdict::Unexplained : confirmed.verdict();
        const bool hasVoxels =
            showsSteps(verdict) || (verdict != Verdict::Unexplained && !explanation.mistakes.snapped.empty());
        const bool hasNoise = verdict == Verdict::Noise || verdict == Verdict::EdgesAndNoise;
        const std::size_t before = causes.size();
        if (confirmed.unwritten().cells > 0) causes.push_back(unwrittenCause(confirmed.unwritten()));
        for (Cause& cause : causesOf(explanation, scan_)) {
            // Nearly every voxel projector has one ray for each cell.
            if (cause.id != CauseId::OneRayPerCell || !hasVoxels) causes.push_back(std::move(cause));
        }
        const Remainder remainder{result_, explanation, scan_, views_, source_.shape(), confirmed.place(), options_};
        const bool isUnexplained = verdict == Verdict::Unexplained || confirmed.hasLocalFault() ||
                                   (causes.size() == before && !hasVoxels && !hasNoise);
        if (hasVoxels) causes.push_back(voxelsCause(remainder, !isUnexplained, hasNoise));
        if (hasVoxels && explanation.mistakes.has(CauseId::BeamHardening))
            causes.back().message += " A beam that differs from the fitted tube's leaves such a remainder too.";
        if (hasNoise) causes.push_back(noiseCause(remainder, !isUnexplained && !hasVoxels));
        if (isUnexplained) causes.push_back(unexplainedCause(remainder));
    }

    const ViewSelection& views_;
    ViewSource& source_;
    CompareOptions options_;
    const JobControl& control_;
    MistakenScan scan_;
    Comparison result_;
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
            const std::size_t view = first + index;
            images.write(index,
                         onHost(differenceOf(pairAsFound(scan_, views()[view], scan_.read(theirs_, view), noisy_))));
        }
    }

private:
    MistakenScan& scan_;
    ViewSource& theirs_;
    bool noisy_;
};

}  // namespace

bool Comparison::names(CauseId id) const {
    return std::ranges::find(causes, id, &Cause::id) != causes.end();
}

bool Comparison::differsByMethodAlone() const {
    return !causes.empty() && std::ranges::all_of(causes, [](const Cause& cause) {
        return cause.id == CauseId::OneRayPerCell || cause.id == CauseId::EdgesOnly || cause.id == CauseId::Noise;
    });
}

double Comparison::shareRemoved() const {
    return found.rms > 0 ? std::max(1 - left.rms / found.rms, 0.0) : 0;
}

Comparison compare(const Scene& scene, const ViewSelection& views, ViewSource& source, const CompareOptions& options,
                   gpu::Projector& projector, const JobControl& control) {
    if (!(options.tolerance > 0 && options.tolerance <= 1)) {
        throw InputError("the tolerance is a share of the peak, so it must be above 0 and at most 1, not {}",
                         options.tolerance);
    }
    checkFit(source.shape(), scene.scanner.detector, views);
    return Job(scene, views, source, options, projector, control).run();
}

ImagePair pairOf(const Scene& scene, const ViewSelection& views, ViewSource& source, std::size_t index,
                 const Comparison& comparison, Showing showing, gpu::Projector& projector, const gpu::StopCheck& stop) {
    checkFit(source.shape(), scene.scanner.detector, views);
    MistakenScan scan(scene, source.shape(), projector, stop);
    const SelectedView& view = views.at(index);
    const View stored = scan.read(source, index);
    const ViewPair pair =
        showing == Showing::AsFound || comparison.causes.empty()
            ? pairAsFound(scan, view, stored, comparison.ownNoise)
            : undo(scan, comparison.mistakes, {scan.image(comparison.mistakes, view, comparison.ownNoise), stored},
                   comparison.bound)
                  .pair;
    const auto [columns, rows] = pair.ours.size();
    return {{columns, rows, onHost(pair.ours)}, {columns, rows, onHost(pair.theirs)}};
}

ExportResult writeDifference(const Scene& scene, const ViewSelection& views, ViewSource& source,
                             const Comparison& comparison, const ExportPlan& plan, gpu::Projector& projector,
                             const JobControl& control) {
    MistakenScan scan(scene, source.shape(), projector, control.stop);
    const Differences differences(scan, views, source, comparison.ownNoise);
    return runExport(differences, plan, *gpu::makeCpuProjector(gpu::Precision::Single, 1), control);
}

}  // namespace phantomscope::app
