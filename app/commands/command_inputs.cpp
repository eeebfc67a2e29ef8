#include "app/commands/command_inputs.h"

#include "app/io/scene/presets.h"
#include "app/scan/doctor.h"
#include "app/shapes/scan_notes.h"

namespace phantomscope::app {

Projections requestedProjections(const Request& request) {
    const Scene scene = sceneOf(request);
    const Trajectory& trajectory = scene.scanner.trajectory;
    const ViewSelection views = request.position   ? selectPosition(trajectory, *request.position)
                                : request.angleDeg ? selectAngle(trajectory, *request.angleDeg)
                                                   : selectViews(trajectory, request.views);
    for (const std::string& note : notesOn(scene, views)) request.note(note);
    return {scene, views, request.quantity};
}

FallbackProjector requestedProjector(const Request& request) {
    return FallbackProjector(request.backend, request.note);
}

Report describe(const gpu::Projector& projector) {
    return {{"backend", projector.onDevice() ? "cuda" : "cpu"}, {"precision", nameOf(projector.precision())}};
}

Report describe(const Projections& projections) {
    return {
        {"views", projections.count()},
        {"rows", projections.imageSize().rows},
        {"columns", projections.imageSize().columns},
        {"quantity", projections.content() == ImageStream::Content::Transmissions ? "transmission" : "line-integral"}};
}

Report describePresets() {
    Report list = Report::array();
    for (const Preset& preset : presets())
        list.push_back({{"name", preset.name}, {"description", preset.description()}});
    return {{"presets", list}};
}

std::string jsonOf(const Report& report) {
    // A file's name need not be UTF-8, and JSON must be.
    return report.dump(-1, ' ', false, Report::error_handler_t::replace);
}

}  // namespace phantomscope::app
