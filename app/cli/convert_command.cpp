#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/commands/convert.h"
#include "app/scan/export.h"

namespace phantomscope::app::cli {
namespace {

template <class Enum>
Report choiceOf(std::optional<Enum> choice, const RuleNames& names) {
    return choice ? Report(names.at(static_cast<std::size_t>(*choice))) : Report();
}

Report reportOn(std::string_view format, const PhantomRules& rules) {
    return {{"format", format},
            {"scale_mm", rules.scaleMm ? Report(*rules.scaleMm) : Report()},
            {"phantom_axes", choiceOf(rules.axes, axesNames)},
            {"centers", choiceOf(rules.centers, centersNames)},
            {"forbild_overlap", choiceOf(rules.overlap, overlapNames)}};
}

ExitCode convert(const Options& options, std::optional<ConvertFormat> format) {
    const auto [source, target, result, files] = writeConverted(options, format);
    Report report{{"from", reportOn(nameOf(source.kind), source.rules)},
                  {"to", reportOn(target.name, result.rules)},
                  {"shapes", source.scene.phantom.shapes.size()},
                  {"views", source.scene.scanner.trajectory.viewCount()},
                  {"files", std::vector<std::string>(files.begin(), files.end())},
                  {"notes", source.notes}};
    report["from"]["model"] = source.model ? Report(*source.model) : Report();
    for (const std::string& note : result.notes) report["notes"].push_back(note);
    const std::string rules = app::describe(result.rules);
    print(
        options, report,
        fmt::format("Wrote {} ({}{}{})\n", firstAndCount(files), target.description, rules.empty() ? "" : ": ", rules));
    return Done;
}

}  // namespace

void addConvert(CLI::App& program, Options& options, Action& chosen) {
    const auto format = std::make_shared<std::optional<ConvertFormat>>();
    CLI::App& command =
        addCommand(program, options, chosen, "convert", "Write the scene, its phantom or its scan for another tool",
                   [format](const Options& given) { return convert(given, *format); });
    addSourceFlags(command, options);
    addOutputFlags(command, options,
                   "The file to write; .json, .csv, .tex, .pha, .xml, .scad and .stl pick their format");
    std::vector<std::string_view> names;
    for (const ConvertTarget& target : convertTargets()) names.push_back(target.name);
    addOptionalChoice(command, "--to", *format, names, "The format (default: by the ending)");
}

}  // namespace phantomscope::app::cli
