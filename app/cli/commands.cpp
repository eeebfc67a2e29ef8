#include "app/cli/commands.h"

#include <fmt/format.h>

#include "app/cli/command_steps.h"
#include "app/cli/output.h"
#include "app/commands/voxelize.h"
#include "app/io/scene/presets.h"
#include "app/scan/doctor.h"

namespace phantomscope::app::cli {
namespace {

Report orNull(const std::string& text) {
    return text.empty() ? Report() : Report(text);
}

ExitCode writeStack(const Options& options, const ImageStream& stack, Output output) {
    const ExportPlan plan = planOutput(options, stack, options.backend.precision);
    FallbackProjector projector = requestedProjector(options);
    const ExportResult result = writeWithProgress(options, stack, plan, projector);
    return reportOutput(options, plan, result, projector.current(), std::move(output));
}

}  // namespace

ExitCode listPresets(const Options& options) {
    std::string text;
    for (const Preset& preset : presets()) text += fmt::format("{:<24}{}\n", preset.name, preset.description());
    print(options, describePresets(), text);
    return Done;
}

ExitCode doctor(const Options& options) {
    const DoctorReport result = runDoctor(options.backend);
    Report checks = Report::array();
    for (const BackendCheck& check : result.checks) {
        const bool compared = check.bound > 0;
        checks.push_back({{"backend", check.backend},
                          {"precision", nameOf(check.precision)},
                          {"result", nameOf(check.verdict)},
                          {"max_error", compared ? Report(check.maxError) : Report()},
                          {"bound", compared ? Report(check.bound) : Report()},
                          {"not_finite", compared ? Report(check.notFinite) : Report()},
                          {"message", check.detail}});
    }
    print(options,
          {{"passed", result.passed()},
           {"version", PHANTOMSCOPE_VERSION},
           {"build", result.build},
           {"cuda_toolkit", orNull(result.cuda.toolkitVersion)},
           {"cuda_architectures", orNull(result.cuda.architectures)},
           {"cuda_driver", orNull(result.cuda.driverVersion)},
           {"gpus", result.cuda.devices},
           {"simd_target", result.simdTarget},
           {"checks", checks}},
          result.text());
    return result.passed() ? Done : CheckFailed;
}

ExitCode project(const Options& options) {
    const Projections stack = requestedProjections(options);
    const std::size_t views = stack.count();
    return writeStack(options, stack,
                      {describe(stack), fmt::format("{} view{} of {} columns × {} rows", views, views == 1 ? "" : "s",
                                                    stack.imageSize().columns, stack.imageSize().rows)});
}

ExitCode voxelize(const Options& options) {
    ProgressBar bar;
    Options request = options;
    request.note = notesBeside(bar);
    VolumeExport job(request, std::nullopt);
    Output output = describeVolume(job);
    output.report["samples"] = options.grid.samples;
    output.report["missed_shapes"] = job.truth()->missedShapes;
    FallbackProjector projector = requestedProjector(request);
    const ExportResult result = job.run(projector, controlOf(options, bar));
    bar.clear();
    return reportOutput(options, job.plan(), result, projector.current(), std::move(output));
}

}  // namespace phantomscope::app::cli
