#include "app/cli/command_steps.h"
#include "app/cli/stack_flags.h"
#include "app/commands/compare.h"

namespace phantomscope::app::cli {
namespace {

struct CompareFlags {
    GivenStack stack;
    GivenValues values;
    std::optional<double> tolerance;
    std::vector<std::string> accepted;
};

std::string textOf(const Comparison& result) {
    std::string text =
        fmt::format("{}: the error is {:.3g} at most and {:.3g} rms; the tolerance is {:.3g}, for a peak of {:.4g}\n",
                    result.passed ? "Passed" : (result.differsByMethodAlone() ? "The geometry is right" : "Failed"),
                    result.found.max, result.found.rms, result.bound, result.peak);
    if (result.excusedCells > 0) {
        text += fmt::format(
            "Cells outside the tolerance: {}, all of which rounding explains, as where a ray grazes a surface\n",
            result.excusedCells);
    }
    if (result.passed && result.peak == 0) text += "Both stacks are blank, so this says nothing of the projector\n";
    for (const Cause& cause : result.causes)
        text += fmt::format("{}: {}\n", nameOf(cause.id), cause.message.text(asFlags));
    if (result.left.rms != result.found.rms) {
        text +=
            fmt::format("After undoing, the error is {:.3g} at most and {:.3g} rms, so {:.3g}% of it is explained\n",
                        result.left.max, result.left.rms, 100 * result.shareRemoved());
    }
    const Convention& convention = result.convention;
    if (!convention.tool.empty())
        text += fmt::format("This is the convention of {}. {}\n", convention.tool, convention.advice);
    if (!convention.numpy.empty()) text += fmt::format("To convert the array a: {}\n", convention.numpy);
    return text;
}

ExitCode compareStack(const Options& options, const CompareFlags& flags) {
    CompareOptions rules{flags.tolerance.value_or(CompareOptions().tolerance)};
    accept(rules, flags.accepted);
    RequestedComparison comparison(options, flags.stack, flags.values);
    FallbackProjector projector = requestedProjector(options);
    ProgressBar bar;
    const Comparison& result = comparison.run(rules, projector, controlOf(options, bar));
    bar.clear();

    std::string text = textOf(result);
    if (!options.output.empty()) {
        ProgressBar writing;
        const auto window = comparison.writeOutput(projector, controlOf(options, writing));
        text += fmt::format("Wrote the stack minus ours to {:?}\n", options.output);
        if (window) text += fmt::format("Black is {:.7g} and white is {:.7g}\n", window->black, window->white);
    }
    print(options, comparison.report(), text);
    return result.passed ? Done : CheckFailed;
}

}  // namespace

void addCompare(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<CompareFlags>();
    CLI::App& command =
        addCommand(program, options, chosen, "compare", "Check a stack of projections, and say why it is wrong",
                   [flags](const Options& given) { return compareStack(given, *flags); });
    addSceneFlags(command, options);
    addStackFlags(command, options, flags->stack, flags->values);
    addNumber(command, "--tolerance", flags->tolerance, "The error that every cell must keep within (default: 0.001)")
        ->type_name("FRACTION_OF_PEAK");
    command.add_option("--accept", flags->accepted, "Pass a stack that differs only by these: voxels, noise or both")
        ->type_name("voxels,noise")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("-o,--output", options.output, "Write the stack minus ours, in a form that project writes")
        ->type_name("DIFFERENCE");
    command.add_flag("--force", options.force, "Replace existing files");
}

}  // namespace phantomscope::app::cli
