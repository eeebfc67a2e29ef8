#include "app/commands/compare.h"

#include "app/shapes/scan_notes.h"

namespace phantomscope::app {
namespace {

Report valueOf(const Cause& cause) {
    if (cause.id == CauseId::NotFinite || cause.id == CauseId::Unwritten)
        return static_cast<std::uint64_t>(cause.value[0]);
    if (cause.value.size() == 1) return cause.value[0];
    return cause.value.empty() ? Report() : Report(cause.value);
}

}  // namespace

RequestedComparison::RequestedComparison(const Request& request, const GivenStack& stack)
    : scene_(sceneOf(request)),
      views_(selectViews(scene_.scanner.trajectory, request.views)),
      source_(openStackFor(scene_, views_, stack, request)),
      plan_(request.output.empty() ? ExportPlan()
                                   : planOutput(request, Projections(scene_, views_), gpu::Precision::Single)),
      note_(request.note) {}

const Comparison& RequestedComparison::run(double tolerance, FallbackProjector& projector, const JobControl& control) {
    std::ranges::for_each(notesOn(scene_, views_), note_);
    result_ = projector.run(
        [&](gpu::Projector& chosen) { return compare(scene_, views_, *source_, {tolerance}, chosen, control); });
    report_ = {{"passed", result_.passed},
               {"max_error", result_.found.max},
               {"rms_error", result_.found.rms},
               {"max_error_left", result_.left.max},
               {"rms_error_left", result_.left.rms},
               {"peak", result_.peak},
               {"causes", Report::array()},
               {"tolerance", tolerance},
               {"excused_cells", result_.excusedCells},
               {"views", views_.size()},
               {"rows", scene_.scanner.detector.rows},
               {"columns", scene_.scanner.detector.columns}};
    report_.update(describe(projector.current()));
    return result_;
}

std::optional<GreyWindow> RequestedComparison::writeOutput(FallbackProjector& projector, const JobControl& control) {
    const auto window = projector.run([&](gpu::Projector& chosen) {
        return writeDifference(scene_, views_, *source_, result_, plan_, chosen, control).window;
    });
    for (const auto& file : plan_.files) report_["files"].push_back(file.string());
    if (const auto second = companionOf(plan_.files.front())) report_["files"].push_back(second->string());
    if (window) report_["grey_window"] = {window->black, window->white};
    return window;
}

ViewPair RequestedComparison::pairOf(std::size_t index, const Comparison& comparison, Showing showing,
                                     FallbackProjector& projector, const gpu::StopCheck& stop) {
    return projector.run([&](gpu::Projector& chosen) {
        return app::pairOf(scene_, views_, *source_, index, comparison, showing, chosen, stop);
    });
}

Report RequestedComparison::report(const Wording& wording) const {
    Report whole = report_;
    for (const Cause& cause : result_.causes) {
        whole["causes"].push_back(
            {{"id", nameOf(cause.id)}, {"value", valueOf(cause)}, {"message", cause.message.text(wording)}});
    }
    return whole;
}

}  // namespace phantomscope::app
