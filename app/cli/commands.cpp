#include "app/cli/commands.h"

#include "app/cli/command_steps.h"
#include "app/errors.h"
#include "app/formats/presets.h"
#include "app/jobs/doctor.h"
#include "app/jobs/export.h"

namespace phantomscope::app::cli {
namespace {

Report orNull(const std::string& text) {
    return text.empty() ? Report() : Report(text);
}

/// `report` and `what` describe the stack.
ExitCode writeStack(const Options& options, const Stack& stack, Report report, std::string_view what) {
    const ExportPlan plan = planExport(stack, options.output, options.backend.precision);
    if (const auto existing = plan.existingFiles(); !existing.empty()) requireForce(options, existing.front());
    const auto projector = openProjector(options);
    ProgressBar bar;
    const auto [window, note] = runExport(stack, plan, *projector, controlOf(options, bar));
    bar.clear();
    printNote(note);

    report.update(describe(*projector));
    for (const auto& file : plan.allFiles()) report["files"].push_back(file.string());
    std::string text = fmt::format("Wrote {} to {:?}", what, plan.files.front().string());
    if (plan.files.size() > 1) text += fmt::format(" … {:?}", plan.files.back().string());
    if (!plan.rtkViews.empty()) {
        text += fmt::format(", with RTK's geometry in {:?}", geometryFileOf(plan.files.front()).string());
        if (plan.files.size() > 1) text += " …";
    }
    text += fmt::format(" ({})\n", projector->description());
    if (window) {
        report["grey_window"] = {window->black, window->white};
        text += fmt::format("Black is {:.7g} and white is {:.7g}\n", window->black, window->white);
    }
    print(options, report, text);
    return Done;
}

}  // namespace

ExitCode listPresets(const Options& options) {
    Report list = Report::array();
    std::string text;
    for (const Preset& preset : presets()) {
        list.push_back({{"name", preset.name}, {"description", preset.description()}});
        text += fmt::format("{:<24}{}\n", preset.name, preset.description());
    }
    print(options, {{"presets", list}}, text);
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
    const Stack stack = requestedProjections(options);
    const std::size_t views = stack.numbers.size();
    return writeStack(options, stack, describe(stack),
                      fmt::format("{} view{} of {} columns × {} rows", views, views == 1 ? "" : "s",
                                  stack.detector.columns, stack.detector.rows));
}

ExitCode voxelize(const Options& options) {
    const StackFormat* format = findStackFormat(options.output);
    const bool rtk = format != nullptr && format->followsRtk;
    const Stack stack = volumeOf(sceneOf(options), options.grid, rtk ? VolumeAxes::Rtk : VolumeAxes::Native);
    const auto& size = options.grid.size;
    const double voxelMm = stack.detector.cellWidthMm;
    return writeStack(
        options, stack,
        {{"size", size}, {"voxel_mm", voxelMm}, {"samples", options.grid.samples}, {"axes", rtk ? "rtk" : "native"}},
        fmt::format("{} × {} × {} voxels of {:.7g} mm{}", size[0], size[1], size[2], voxelMm,
                    rtk ? ", in RTK's axes," : ""));
}

}  // namespace phantomscope::app::cli
