#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/formats/scene_file.h"
#include "app/formats/stack_formats.h"

namespace phantomscope::app::cli {
namespace {

void addFilterFlags(CLI::App& command, gpu::CellFilter& filter) {
    addNumber(command, "--below", filter.below, "Count only cells strictly below this");
    addNumber(command, "--above", filter.above, "Count only cells strictly above this");
    const auto storeCircle = [&filter](const std::vector<double>& numbers) {
        if (numbers.size() != 3 || numbers[2] < 0) {
            throw CLI::ValidationError("--circle", "write COLUMN,ROW,RADIUS, with a radius of 0 or more");
        }
        filter.circle = {numbers[0], numbers[1], numbers[2]};
    };
    command.add_option_function<std::vector<double>>("--circle", storeCircle, "Count only cells strictly inside this")
        ->type_name("COLUMN,ROW,RADIUS")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(finiteNumber());
}

ExitCode stats(const Options& options, const gpu::CellFilter& filter) {
    if (!options.scene.starts_with(presetPrefix) && findStackFormat(options.scene) != nullptr) {
        throw InputError("{:?} is named as a stack of projections, which this version does not read; give its scene",
                         options.scene);
    }
    const Stack stack = requestedProjections(options);
    const auto projector = openProjector(options);
    ProgressBar bar;
    const gpu::Statistics total = statisticsOf(stack, filter, *projector, controlOf(options, bar));
    bar.clear();

    const auto ifAnyFinite = [&](double value) { return total.finite() > 0 ? Report(value) : Report(); };
    const Report figures{{"min", ifAnyFinite(total.min)},
                         {"max", ifAnyFinite(total.max)},
                         {"mean", ifAnyFinite(total.mean())},
                         {"sum", total.sum},
                         {"not_finite", total.notFinite},
                         {"count", total.count},
                         {"cells", total.cells}};
    Report report = describe(stack);
    report.update(describe(*projector));
    report.update(figures);
    std::string text;
    for (const auto& figure : figures.items()) text += fmt::format("{:<12}{}\n", figure.key(), figure.value().dump());
    print(options, report, text);
    return Done;
}

}  // namespace

void addStats(CLI::App& program, Options& options, Action& chosen) {
    const auto filter = std::make_shared<gpu::CellFilter>();
    CLI::App& command =
        addCommand(program, options, chosen, "stats", "Report the range, sum and counts of a scene's projections",
                   [filter](const Options& given) { return stats(given, *filter); });
    addScanFlags(command, options);
    addFilterFlags(command, *filter);
}

}  // namespace phantomscope::app::cli
