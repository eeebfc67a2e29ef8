#include "app/cli/output.h"
#include "app/cli/stack_flags.h"
#include "app/commands/reconstruct.h"

namespace phantomscope::app::cli {
namespace {

ExitCode reconstruct(Options options, ReconstructionOptions flags) {
    ProgressBar bar;
    options.note = notesBeside(bar);
    VolumeExport job(options, std::move(flags));
    FallbackProjector projector = requestedProjector(options);
    const ExportResult result = job.run(projector, controlOf(options, bar));
    bar.clear();
    Output output = describeVolume(job);
    output.report.update(job.reconstruction()->report());
    const Reconstruction& done = job.reconstruction()->reconstruction();
    const std::string_view method = methodNames.at(static_cast<std::size_t>(done.plan().method()));
    output.then = done.plan().iterations() == 0
                      ? fmt::format("The method was {}\n", method)
                      : fmt::format("The method was {}. In iteration {}, the residual was {:.3g}% of the views\n",
                                    method, done.plan().iterations(), 100 * done.residual());
    return reportOutput(options, job.plan(), result, projector.current(), std::move(output));
}

}  // namespace

void addReconstruct(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<ReconstructionOptions>();
    CLI::App& command = addCommand(program, options, chosen, "reconstruct", "Reconstruct a volume",
                                   [flags](const Options& given) { return reconstruct(given, *flags); });
    addSceneFlags(command, options);
    addVolumeFlags(command, options);
    addReconstructionFlags(command, options, *flags);
    command.add_flag("--allow-incomplete", flags->allowIncomplete,
                     "Reconstruct data that cannot determine the volume, with its artefacts");
}

void addReconstructionFlags(CLI::App& command, Options& options, ReconstructionOptions& flags) {
    addChoice(command, "--method", flags.how.method, {methodNames.begin(), methodNames.end()},
              "auto is fbp for a circle or a helix, and otherwise sart; tv suits few views and short arcs");
    command
        .add_option_function<int>(
            "--iterations", [&flags](int count) { flags.how.iterations = count; },
            fmt::format("Passes over the views (default: {} for sart, {} for tv)", usualIterations(Method::Sart),
                        usualIterations(Method::Tv)))
        ->transform(wholeNumber())
        ->type_name("N");
    addNumber(command, "--tv-weight", flags.how.tvWeight,
              "How strongly tv smooths, as a density (default: from the data)")
        ->type_name("X");
    addChoice(command, "--filter", flags.how.filter, {filterNames.begin(), filterNames.end()},
              "none is plain backprojection");
    command
        .add_option("--projections", flags.stack.path,
                    fmt::format("A stack to use in place of the scene's projections: {}", stackEndings))
        ->type_name("STACK")
        ->check([](const std::string& name) { return name.empty() ? "the name is empty" : ""; });
    command.add_option("--views", options.views, "The scene's views to use, or that the stack holds (default: all)")
        ->type_name("A:B[:STEP]");
    addValueFlags(command, flags.values);
    addLayoutFlags(command, flags.stack.layout);
}

}  // namespace phantomscope::app::cli
