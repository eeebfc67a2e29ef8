#include "app/cli/output.h"

#include <fmt/format.h>

#include "app/commands/output_files.h"

namespace phantomscope::app::cli {

Output describeVolume(const VolumeExport& job) {
    const Request& options = job.request();
    const bool rtk = job.axes() == VolumeAxes::Rtk;
    const auto& size = options.grid.size;
    const double voxelMm = job.slices().volume()->voxelMm();
    const std::optional<double>& sliceMm = options.grid.sliceMm;
    return {
        {{"size", size},
         {"voxel_mm", voxelMm},
         {"slice_mm", sliceMm.value_or(voxelMm)},
         {"center_mm", options.grid.centerMm},
         {"axes", rtk ? "rtk" : "native"},
         {"unit", unitNames.at(static_cast<std::size_t>(options.grid.unit))}},
        fmt::format("{} × {} × {} voxels of {:.7g} mm{}{}", size[0], size[1], size[2], voxelMm,
                    sliceMm ? fmt::format(" in slices of {:.7g} mm", *sliceMm) : "", rtk ? ", in RTK's axes," : "")};
}

ExportResult writeWithProgress(Options options, const ImageStream& stream, const ExportPlan& plan,
                               FallbackProjector& projector) {
    ProgressBar bar;
    options.note = notesBeside(bar);
    return writeOutput(options, stream, plan, projector, controlOf(options, bar));
}

ExitCode reportOutput(const Options& options, const ExportPlan& plan, const ExportResult& result,
                      const gpu::Projector& worker, Output output) {
    const std::optional<GreyWindow>& window = result.window;
    Report& report = output.report;
    report.update(describe(worker));
    for (const auto& file : plan.allFiles()) report["files"].push_back(file.string());
    std::string text = fmt::format("Wrote {} to {:?}", output.what, plan.files.front().string());
    if (plan.files.size() > 1) text += fmt::format(" … {:?}", plan.files.back().string());
    if (!plan.rtkViews.empty()) {
        text += fmt::format(", with RTK's geometry in {:?}", geometryFileOf(plan.files.front()).string());
        if (plan.files.size() > 1) text += " …";
    }
    text += fmt::format(" ({})\n", worker.description());
    if (window) {
        report["grey_window"] = {window->black, window->white};
        text += fmt::format("Black is {:.7g} and white is {:.7g}\n", window->black, window->white);
    }
    print(options, report, text + output.then);
    return Done;
}

}  // namespace phantomscope::app::cli
