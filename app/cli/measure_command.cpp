#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/commands/measure.h"

namespace phantomscope::app::cli {
namespace {

std::string textOfTable(std::vector<std::vector<std::string>> rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (std::vector<std::string>& row : rows) {
        // Control characters in a user's name must not reach the terminal.
        if (&row != rows.data()) row.front() = fmt::format("{:?}", row.front());
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        text += fmt::format("{:{}}", row.front(), widths.front());
        for (std::size_t column = 1; column + 1 < row.size(); ++column)
            text += fmt::format("  {:>{}}", row[column], widths[column]);
        text += fmt::format("  {}\n", row.back());
    }
    return text;
}

ExitCode measure(const Options& options, const MeasureOptions& flags) {
    FallbackProjector projector = requestedProjector(options);
    const MeasureResult result = runMeasure(options, flags, projector);
    const bool inHu = options.grid.unit == VolumeUnit::Hu;
    std::string text =
        result.measurements.empty() ? "" : textOfTable(tableOf(result.measurements, result.readings, inHu));
    for (const MtfCurve& curve : result.mtf) {
        text += curve.edge ? fmt::format("MTF from the edge of {:?}:", *curve.edge) : "MTF from the bars:";
        for (const double share : {0.5, 0.1}) {
            const std::optional<double> frequency = curve.frequencyAt(share);
            text += fmt::format(" {:g}% {}{}", 100 * share,
                                frequency ? fmt::format("at {:.3g} lp/mm", *frequency) : "is not crossed",
                                share == 0.5 ? "," : "\n");
        }
    }
    print(options, reportOn(result, inHu), text);
    return Done;
}

}  // namespace

void addMeasure(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<MeasureOptions>();
    CLI::App& command = addCommand(program, options, chosen, "measure",
                                   "Take the scene's measurements, those of its inserts, or the MTF",
                                   [flags](const Options& given) { return measure(given, *flags); });
    addSceneFlags(command, options);
    command.add_flag("--inserts", flags->inserts, "Measure each insert's reconstruction against its true value");
    command.add_flag("--mtf", flags->mtf, "The MTF, from the best edge and from any bars");
    command
        .add_option_function<std::string>(
            "--edge", [flags](const std::string& name) { flags->edge = name; },
            "The MTF, from this shape's edge and from any bars")
        ->type_name("NAME");
    addChoice(command, "--unit", options.grid.unit, {unitNames.begin(), unitNames.begin() + 2},
              "Of the slices' values");
    addNumber(command, "--angle", options.angleDeg, "The detector's view (default: the first)")->type_name("DEG");
    addReconstructionFlags(command, options, flags->reconstruction);
}

}  // namespace phantomscope::app::cli
