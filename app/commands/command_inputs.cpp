#include "app/commands/command_inputs.h"

#include "app/scan/doctor.h"
#include "app/shapes/scan_notes.h"

namespace phantomscope::app {

Stack requestedProjections(const Request& request) {
    const Scene scene = sceneOf(request);
    const Trajectory& trajectory = scene.scanner.trajectory;
    const ViewSelection views =
        request.angleDeg ? selectAngle(trajectory, *request.angleDeg) : selectViews(trajectory, request.views);
    for (const std::string& note : notesOn(scene, views)) request.note(note);
    return projectionsOf(scene, views, request.quantity);
}

RequestedProjector::RequestedProjector(const Request& request) : options_(request.backend), note_(request.note) {
    ChosenProjector chosen = chooseProjector(options_);
    if (!chosen.whyNotCuda.empty()) note_("using the CPU, because " + chosen.whyNotCuda);
    projector_ = std::move(chosen.projector);
}

Report RequestedProjector::report() const {
    return {{"backend", projector_->onDevice() ? "cuda" : "cpu"}, {"precision", nameOf(projector_->precision())}};
}

Report describe(const Stack& stack) {
    return {{"views", stack.numbers.size()},
            {"rows", stack.detector.rows},
            {"columns", stack.detector.columns},
            {"quantity", stack.content == Stack::Content::Transmissions ? "transmission" : "line-integral"}};
}

std::string jsonOf(const Report& report) {
    // A file's name need not be UTF-8, and JSON must be.
    return report.dump(-1, ' ', false, Report::error_handler_t::replace);
}

}  // namespace phantomscope::app
