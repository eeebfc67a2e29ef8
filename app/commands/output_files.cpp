#include "app/commands/output_files.h"

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/spelling.h"

namespace phantomscope::app {

void requireForce(const Request& request, const std::filesystem::path& existing) {
    if (!request.force)
        throw InputError("{:?} already exists; add {} to replace it", existing.string(), switchedOn(Option::Force));
}

ExportPlan planOutput(const Request& request, const ImageStream& stream, gpu::Precision precision) {
    ExportPlan plan = planExport(stream, request.output, precision);
    const Paths existing = plan.existingFiles();
    if (!existing.empty()) {
        checkSparesInputs(existing, withGeometryFiles(request.filesRead));
        requireForce(request, existing.front());
    }
    // A new series appears file by file. It replaces none that turn up meanwhile, which would mix two jobs' files.
    if (request.force && (plan.files.size() == 1 || !existing.empty())) {
        const Paths all = plan.allFiles();
        plan.replaceable.insert(all.begin(), all.end());
    }
    return plan;
}

ExportResult writeOutput(const Request& request, const ImageStream& stream, const ExportPlan& plan,
                         FallbackProjector& projector, const JobControl& control) {
    ExportResult result =
        projector.run([&](gpu::Projector& chosen) { return runExport(stream, plan, chosen, control); });
    if (!result.note.empty()) request.note(result.note);
    return result;
}

void checkTableOutput(const Request& request, std::string_view what) {
    checkOutputPath(request.output);
    const std::string ending = lowerCase(std::filesystem::path(request.output).extension().string());
    if (ending != ".csv" && ending != ".txt")
        throw InputError("cannot write {:?}: {} must end in .csv or .txt", request.output, what);
    if (!isNameTaken(request.output)) return;
    checkSparesInputs({request.output}, request.filesRead);
    requireForce(request, request.output);
}

void writeTableOutput(const Request& request, std::string_view text) {
    AtomicFile file(request.output);
    file.write(text);
    file.commit(request.force ? Replaceable{file.name()} : Replaceable());
}

}  // namespace phantomscope::app
