// phantomscope-cli: reads the flags and runs one command.
#include <fmt/ranges.h>

#include <atomic>

#include "app/base/platform.h"
#include "app/cli/command_steps.h"
#include "app/cli/flags.h"

namespace phantomscope::app::cli {
namespace {

std::atomic<bool> interrupted{false};

ExitCode run(int argc, char** argv) {
    Options options{{.note = printNote, .interrupted = [] { return interrupted.load(); }}};
    Action action;

    CLI::App program("Exact cone-beam projections of analytic CT phantoms", "phantomscope-cli");
    program.require_subcommand(0, 1);
    const auto add = [&](const char* name, const char* help, Action function) -> CLI::App& {
        return addCommand(program, options, action, name, help, std::move(function));
    };
    add("presets", "List the built-in scenes", listPresets);
    addMachineFlags(add("doctor", "Describe this machine and check each back end", doctor), options);

    CLI::App& projecting = add("project", "Write projections to files", project);
    addScanFlags(projecting, options);
    addOutputFlags(projecting, options, ".tif, .npy, .raw, .bin, .proj, .png, .mha or .mhd; #### is the view's number");

    CLI::App& voxelizing = add("voxelize", "Write the phantom as a volume of voxels", voxelize);
    addSceneFlags(voxelizing, options);
    addVolumeFlags(voxelizing, options);
    voxelizing.add_option("--samples", options.grid.samples, "Samples along each side of a voxel")
        ->transform(wholeNumber())
        ->capture_default_str();
    voxelizing.add_option("--views", options.views, "The one view whose motion to draw (default: at rest)")
        ->type_name("N");

    addReconstruct(program, options, action);
    addMeasure(program, options, action);
    addConvert(program, options, action);
    addCompare(program, options, action);
    addCalibrate(program, options, action);
    addStats(program, options, action);
    addMaterials(program, options, action);
    addSpectrum(program, options, action);
    addCheckLesson(program, options, action);
    addGrade(program, options, action);

    if (argc > 1 && argv[1][0] != '-' &&
        program.get_subcommands([&](CLI::App* command) { return command->check_name(argv[1]); }).empty()) {
        std::vector<std::string> names;
        for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
        throw InputError("this version has no command {:?}; it has {}", std::string_view(argv[1]),
                         fmt::join(names, ", "));
    }
    if (!parseFlags(program, argc, argv)) return Done;
    if (action == nullptr) throw InputError("a command is needed\n\n{}", program.help());

    // The job then unwinds, and removes its unfinished file.
    onFirstInterrupt([](int /*signal*/) { interrupted = true; });
    return action(options);
}

}  // namespace
}  // namespace phantomscope::app::cli

int main(int argc, char** argv) {
    using namespace phantomscope::app::cli;
    return runProgram([&] { return run(argc, argv); });
}
