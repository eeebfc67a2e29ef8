#include "app/cli/output.h"
#include "app/cli/stack_flags.h"
#include "app/requests/reconstruction.h"

namespace phantomscope::app::cli {
namespace {

struct ReconstructFlags {
    std::optional<std::string> projections;
    RawLayout layout;
    Filter filter = Filter::Ramp;
};

ExitCode reconstruct(const Options& options, const ReconstructFlags& flags) {
    std::optional<GivenStack> stack;
    if (flags.projections) stack = {.path = *flags.projections, .layout = flags.layout};
    RequestedReconstruction job(options, stack, flags.filter, volumeAxesOf(options));
    const Stack& volume = job.volume();
    const ExportPlan plan = planOutput(options, volume, options.backend.precision);

    RequestedProjector projector(options);
    ProgressBar bar;
    job.run(projector, controlOf(options, bar));
    bar.clear();
    const Reconstruction& reconstruction = job.reconstruction();
    const std::vector<std::string> notes = reconstruction.notes();
    std::ranges::for_each(notes, printNote);

    Output output = describeVolume(options, volume);
    output.report["filter"] = filterNames.at(static_cast<std::size_t>(flags.filter));
    output.report["views"] = reconstruction.viewCount();
    output.report["field_radius_mm"] = reconstruction.fieldRadiusMm();
    output.report["notes"] = notes;
    const ExportResult result =
        writeOutput(options, volume, plan, *gpu::makeCpuProjector(options.backend.precision, 1));
    return reportOutput(options, plan, result, projector, std::move(output));
}

}  // namespace

void addReconstruct(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<ReconstructFlags>();
    CLI::App& command = addCommand(program, options, chosen, "reconstruct", "Reconstruct a volume by FDK",
                                   [flags](const Options& given) { return reconstruct(given, *flags); });
    addSceneFlags(command, options);
    addVolumeFlags(command, options);
    addChoice(command, "--filter", flags->filter, {filterNames.begin(), filterNames.end()},
              "none is plain backprojection");
    command
        .add_option("--projections", flags->projections,
                    "Line integrals to use in place of the scene's: .npy, .tif, .mha, .mhd, .raw or .proj")
        ->type_name("STACK");
    command.add_option("--views", options.views, "The scene's views to use, or that the stack holds (default: all)")
        ->type_name("A:B[:STEP]");
    addLayoutFlags(command, flags->layout);
}

}  // namespace phantomscope::app::cli
