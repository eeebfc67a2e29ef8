#include "app/cli/command_steps.h"

#include "app/errors.h"
#include "app/formats/scene_file.h"
#include "app/formats/scene_overrides.h"
#include "app/jobs/doctor.h"
#include "app/queries/notes.h"

namespace phantomscope::app::cli {

void print(const Options& options, const Report& report, std::string_view text) {
    // A file's name need not be UTF-8, and JSON must be.
    fmt::print("{}", options.json ? report.dump(-1, ' ', false, Report::error_handler_t::replace) + "\n" : text);
}

void printNote(std::string_view note) {
    if (!note.empty()) fmt::print(stderr, "note: {}\n", note);
}

Scene sceneOf(const Options& options) {
    return withOverrides(loadScene(options.scene), options.overrides);
}

Stack requestedProjections(const Options& options) {
    const Scene scene = sceneOf(options);
    const Trajectory& trajectory = scene.scanner.trajectory;
    const ViewSelection views =
        options.angleDeg ? selectAngle(trajectory, *options.angleDeg) : selectViews(trajectory, options.views);
    for (const std::string& note : notesOn(scene, views)) printNote(note);
    return projectionsOf(scene, views, options.quantity);
}

Report describe(const Stack& stack) {
    return {{"views", stack.numbers.size()},
            {"rows", stack.detector.rows},
            {"columns", stack.detector.columns},
            {"quantity", stack.content == Stack::Content::Transmissions ? "transmission" : "line-integral"}};
}

Report describe(const gpu::Projector& projector) {
    return {{"backend", projector.onDevice() ? "cuda" : "cpu"}, {"precision", nameOf(projector.precision())}};
}

std::unique_ptr<gpu::Projector> openProjector(const Options& options) {
    ChosenProjector chosen = chooseProjector(options.backend);
    if (!chosen.whyNotCuda.empty()) printNote("using the CPU, because " + chosen.whyNotCuda);
    return std::move(chosen.projector);
}

JobControl controlOf(const Options& options, ProgressBar& bar) {
    return {[&bar](std::size_t done, std::size_t total) { bar.show(done, total); }, options.interrupted};
}

}  // namespace phantomscope::app::cli
