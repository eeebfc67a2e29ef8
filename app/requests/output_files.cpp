#include "app/requests/output_files.h"

#include <set>

#include "app/errors.h"

namespace phantomscope::app {

void requireForce(const Request& request, const std::filesystem::path& existing) {
    if (!request.force) throw InputError("{:?} already exists; add --force to replace it", existing.string());
}

ExportPlan planOutput(const Request& request, const Stack& stack, gpu::Precision precision) {
    ExportPlan plan = planExport(stack, request.output, precision);
    const Paths existing = plan.existingFiles();
    if (existing.empty()) return plan;
    std::set<std::filesystem::path> kept;
    for (const auto& file : request.filesRead) kept.insert(std::filesystem::weakly_canonical(file));
    for (const auto& file : existing) {
        if (!kept.contains(std::filesystem::weakly_canonical(file))) continue;
        throw InputError("{:?} is one of the files being read; give the output another name", file.string());
    }
    requireForce(request, existing.front());
    return plan;
}

}  // namespace phantomscope::app
