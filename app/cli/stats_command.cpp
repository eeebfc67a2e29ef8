#include "app/base/text_parsing.h"
#include "app/cli/command_steps.h"
#include "app/cli/stack_flags.h"
#include "app/io/images/other_formats.h"
#include "app/io/images/stack_formats.h"
#include "app/io/scene/scene_file.h"
#include "app/io/scene/scene_overrides.h"
#include "app/scan/stack_statistics.h"

namespace phantomscope::app::cli {
namespace {

struct StatsFlags {
    gpu::CellFilter filter;
    RawLayout layout;
    const CLI::App* command = nullptr;  ///< Knows which flags were given.
};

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

/// `report` has the keys that come before the figures.
ExitCode printFigures(const Options& options, Report report, const gpu::Statistics& total) {
    const auto ifAnyFinite = [&](double value) { return total.finite() > 0 ? Report(value) : Report(); };
    const Report figures{{"min", ifAnyFinite(total.min)},
                         {"max", ifAnyFinite(total.max)},
                         {"mean", ifAnyFinite(total.mean())},
                         {"sum", total.sum},
                         {"not_finite", total.notFinite},
                         {"count", total.count},
                         {"cells", total.cells}};
    report.update(figures);
    std::string text;
    for (const auto& figure : figures.items()) text += fmt::format("{:<12}{}\n", figure.key(), figure.value().dump());
    print(options, report, text);
    return Done;
}

ExitCode statsOfScene(const Options& options, const StatsFlags& flags) {
    for (const char* flag : {"--dtype", "--big-endian", "--header-bytes", "--order"}) {
        if (flags.command->count(flag) == 0) continue;
        throw InputError("{:?} is a scene, and {} is for a stack; leave it out", options.scene, flag);
    }
    const Projections stack = requestedProjections(options);
    FallbackProjector projector = requestedProjector(options);
    const gpu::Statistics total = projector.run([&](gpu::Projector& chosen) {
        ProgressBar bar;
        return statisticsOf(stack, flags.filter, chosen, controlOf(options, bar));
    });
    Report report = describe(stack);
    report.update(describe(projector.current()));
    return printFigures(options, report, total);
}

/// The figures are those of the stored cells, which nothing that describes a scene can change.
void refuseSceneFlags(const Options& options, const CLI::App& command) {
    const auto refuse = [&](std::string_view flag) {
        throw InputError("{:?} is a stack of projections, and {} is for a scene; leave it out", options.scene, flag);
    };
    // Those that choose a processor change no figure, so a script may pass them for scenes and stacks alike.
    const auto forStacks = wordsOf(
        "SCENE --json --views --set --below --above --circle --dtype --big-endian --header-bytes --order --backend "
        "--precision --threads --device");
    for (const CLI::Option* flag : command.parse_order()) {
        if (std::ranges::count(forStacks, flag->get_name()) == 0) refuse(flag->get_name());
    }
    constexpr std::array<std::string_view, 3> sizes{"scanner.detector.columns.", "scanner.detector.rows.",
                                                    "scanner.trajectory.views."};
    for (const std::string& assignment : options.overrides) {
        const std::string path = assignment.substr(0, assignment.find('='));
        if (std::ranges::any_of(sizes, [&](std::string_view size) { return size.starts_with(path + "."); })) continue;
        refuse(fmt::format("--set {:?}", path));
    }
}

/// A size that --set gives must be the stack's own.
void checkGivenSizes(const StackShape& shape, const Scanner& given) {
    const auto check = [&](std::string_view name, int set, int unset, int held) {
        if (set == unset || set == held) return;
        throw InputError("{:?} has {} {}, and --set gives {}; leave it out", shape.name, held, name, set);
    };
    check("columns", given.detector.columns, Detector().columns, shape.columns);
    check("rows", given.detector.rows, Detector().rows, shape.rows);
    check("views", given.trajectory.views, Trajectory().views, shape.views);
}

ExitCode statsOfStack(const Options& options, const StatsFlags& flags) {
    refuseSceneFlags(options, *flags.command);
    const Scanner given = withOverrides({}, options.overrides).scanner;
    const auto source = openStack(options.scene, given.detector, flags.layout);
    const StackShape& shape = source->shape();
    checkGivenSizes(shape, given);
    if (shape.headerless && options.overrides.empty()) {
        printNote(fmt::format("{:?} has no header, and is read as {} in the default views of {} columns × {} rows",
                              shape.name, rawTypeNames.at(static_cast<std::size_t>(flags.layout.type)), shape.columns,
                              shape.rows));
    }
    const auto setsViews = [](const std::string& assignment) { return assignment.find("views") != std::string::npos; };
    const bool isWholeScan = std::ranges::any_of(options.overrides, setsViews) && given.trajectory.views == shape.views;
    const std::vector<int> places = placesOf(shape, options.views, isWholeScan);
    ProgressBar bar;
    const gpu::Statistics total = statisticsOf(*source, places, flags.filter, controlOf(options, bar));
    bar.clear();
    return printFigures(options, {{"views", places.size()}, {"rows", shape.rows}, {"columns", shape.columns}}, total);
}

ExitCode stats(const Options& options, const StatsFlags& flags) {
    const bool isStack = !options.scene.starts_with(presetPrefix) &&
                         (findStackFormat(options.scene) != nullptr || stacks::holdsImages(options.scene));
    return isStack ? statsOfStack(options, flags) : statsOfScene(options, flags);
}

}  // namespace

void addStats(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<StatsFlags>();
    CLI::App& command = addCommand(program, options, chosen, "stats",
                                   "Report the range, sum and counts of a scene's projections, or of a stack",
                                   [flags](const Options& given) { return stats(given, *flags); });
    flags->command = &command;
    addScanFlags(command, options);
    command.get_option("SCENE")->description(fmt::format("A scene, or a stack: {}", stackEndings));
    addFilterFlags(command, flags->filter);
    addLayoutFlags(command, flags->layout);
}

}  // namespace phantomscope::app::cli
