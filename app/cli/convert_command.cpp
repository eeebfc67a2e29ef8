#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/exchange/convert.h"
#include "app/exchange/text.h"
#include "app/formats/files.h"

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
    const ConvertTarget* byEnding = findConvertTarget(options.output);
    const ConvertTarget& target =
        format || byEnding == nullptr
            ? convertTargets()[static_cast<std::size_t>(format.value_or(ConvertFormat::Scene))]
            : *byEnding;
    checkOutputPath(options.output);
    if (std::error_code error; std::filesystem::exists(std::filesystem::symlink_status(options.output, error))) {
        requireForce(options, options.output);
    }
    const ImportedScene source = openScene(options, target.defaults);
    Converted result =
        located([&] { return fmt::format("cannot write {:?}", options.output); },
                [&] { return convertScene(source.scene, target, options.import.rules, options.output); });
    if (!format && byEnding == nullptr) {
        result.notes.emplace_back("the name's ending picks no format, so this is a scene; --to picks another");
    }
    AtomicFile file(options.output);
    file.write(result.text);
    gpu::throwIfStopped(options.interrupted);
    file.commit();

    Report report{{"from", reportOn(nameOf(source.kind), source.rules)},
                  {"to", reportOn(target.name, result.rules)},
                  {"shapes", source.scene.phantom.shapes.size()},
                  {"views", source.scene.scanner.trajectory.viewCount()},
                  {"files", Report::array({options.output})},
                  {"notes", source.notes}};
    report["from"]["model"] = source.model ? Report(*source.model) : Report();
    for (const std::string& note : result.notes) {
        printNote(note);
        report["notes"].push_back(note);
    }
    const std::string rules = app::describe(result.rules);
    print(options, report,
          fmt::format("Wrote {:?} ({}{}{})\n", options.output, target.description, rules.empty() ? "" : ": ", rules));
    return Done;
}

}  // namespace

void addConvert(CLI::App& program, Options& options, Action& chosen) {
    const auto format = std::make_shared<std::optional<ConvertFormat>>();
    CLI::App& command =
        addCommand(program, options, chosen, "convert", "Write the scene, its phantom or its scan for another tool",
                   [format](const Options& given) { return convert(given, *format); });
    addSourceFlags(command, options);
    addOutputFlags(command, options, "The file to write; .json, .csv, .tex, .pha and .xml pick their format");
    std::vector<std::string_view> names;
    for (const ConvertTarget& target : convertTargets()) names.push_back(target.name);
    addOptionalChoice(command, "--to", *format, names, "The format (default: by the ending, or else scene)");
}

}  // namespace phantomscope::app::cli
