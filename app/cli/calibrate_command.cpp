#include "app/cli/command_steps.h"
#include "app/cli/stack_flags.h"
#include "app/commands/calibrate.h"

namespace phantomscope::app::cli {
namespace {

std::string textOf(const Calibration& result, const Options& options) {
    std::string text = tableOf(result);
    text += fmt::format("The error was {:.3g} rms, and is {:.3g} with the fitted scene\n", result.before.rms,
                        result.after.rms);
    for (const Cause& cause : result.left)
        text += fmt::format("{}: {}\n", nameOf(cause.id), cause.message.text(asFlags));
    if (!options.output.empty()) text += fmt::format("Wrote the fitted scene to {:?}\n", options.output);
    return text;
}

ExitCode calibrateScanner(const Options& options, const CalibrationOptions& flags) {
    FallbackProjector projector = requestedProjector(options);
    ProgressBar bar;
    const Calibration result = runCalibration(options, flags, projector, controlOf(options, bar));
    bar.clear();
    print(options, reportOn(result, options, projector.current()), textOf(result, options));
    return Done;
}

}  // namespace

void addCalibrate(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<CalibrationOptions>();
    CLI::App& command = addCommand(program, options, chosen, "calibrate", "Fit the scanner to a stack of projections",
                                   [flags](const Options& given) { return calibrateScanner(given, *flags); });
    addSceneFlags(command, options);
    addStackFlags(command, options, flags->stack, flags->values);
    command.add_flag("--per-view", flags->perView, "Fit a pose to each view");
    command.add_option("-o,--output", options.output, "Write the scene with the fitted scanner")
        ->type_name("FITTED.json");
    command.add_flag("--force", options.force, "Replace an existing file");
}

}  // namespace phantomscope::app::cli
