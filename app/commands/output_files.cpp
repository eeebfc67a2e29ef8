#include "app/commands/output_files.h"

#include "app/base/errors.h"

namespace phantomscope::app {

void requireForce(const Request& request, const std::filesystem::path& existing) {
    if (!request.force) throw InputError("{:?} already exists; add --force to replace it", existing.string());
}

ExportPlan planOutput(const Request& request, const Stack& stack, gpu::Precision precision) {
    ExportPlan plan = planExport(stack, request.output, precision);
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

}  // namespace phantomscope::app
