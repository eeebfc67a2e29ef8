// phantomscope-cli: reads the flags and runs one command.
#include <atomic>
#include <csignal>

#include "app/cli/boundary.h"
#include "app/cli/commands.h"

namespace phantomscope::app::cli {
namespace {

std::atomic<bool> interrupted{false};

/// Lets the job unwind and remove its unfinished file. A second signal ends the process at once.
void catchSignals() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void addMachineFlags(CLI::App& command, Options& options) {
    addBackendFlag(command, options.backend.backend);
    command.add_option("--threads", options.backend.threads, "CPU threads (default: all)")->check(CLI::Range(1, 65536));
    command.add_option("--device", options.backend.device, "Which GPU, from 0")->check(CLI::Range(0, 65536));
}

void addSceneFlags(CLI::App& command, Options& options) {
    command.add_option("SCENE", options.scene, "A scene file, or preset:NAME")->required();
    command.add_option("--set", options.overrides, "Override one field with a JSON value or a bare word; repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
    addChoice(command, "--precision", options.backend.precision, {"single", "double"},
              "double is the plain reference loop");
    addMachineFlags(command, options);
}

void addScanFlags(CLI::App& command, Options& options) {
    addSceneFlags(command, options);
    CLI::Option* views =
        command.add_option("--views", options.views, "One view, or a range as in Python (default: all)")
            ->type_name("A:B[:STEP]");
    addNumber(command, "--angle", options.angleDeg, "The one fractional view at this angle")
        ->type_name("DEG")
        ->excludes(views);
    addChoice(command, "--quantity", options.quantity, {"line-integral", "transmission"}, "What a cell holds");
}

void addOutputFlags(CLI::App& command, Options& options, const std::string& help) {
    command.add_option("-o,--output", options.output, help)->required();
    command.add_flag("--force", options.force, "Replace existing files");
}

void addGridFlags(CLI::App& command, VolumeGrid& grid) {
    const auto storeSize = [&grid](const std::vector<int>& sides) {
        if (sides.size() != 1 && sides.size() != 3) throw CLI::ValidationError("--size", "write N, or NX,NY,NZ");
        grid.size = {sides.front(), sides[sides.size() / 2], sides.back()};
    };
    command.add_option_function<std::vector<int>>("--size", storeSize, "Voxels a side (default: 256)")
        ->type_name("N|NX,NY,NZ")
        ->delimiter(',')
        ->allow_extra_args(false);
    addNumber(command, "--voxel", grid.voxelMm, "A voxel's side (default: the volume spans the field of view)")
        ->type_name("MM");
    command.add_option("--samples", grid.samples, "Samples along each side of a voxel")->capture_default_str();
}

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

ExitCode run(int argc, char** argv) {
    Options options{.interrupted = [] { return interrupted.load(); }};
    ExitCode (*action)(const Options&) = nullptr;

    CLI::App program("Exact cone-beam projections of analytic CT phantoms", "phantomscope-cli");
    program.require_subcommand(0, 1);
    const auto addCommand = [&](const char* name, const char* help, auto function) -> CLI::App& {
        CLI::App& command = *program.add_subcommand(name, help);
        command.add_flag("--json", options.json, "Report as one JSON object");
        return *command.callback([&action, function] { action = function; });
    };
    addCommand("presets", "List the built-in scenes", listPresets);
    addMachineFlags(addCommand("doctor", "Describe this machine and check each back end", doctor), options);

    CLI::App& projecting = addCommand("project", "Write projections to files", project);
    addScanFlags(projecting, options);
    addOutputFlags(projecting, options, ".tif, .npy, .raw, .proj or .png; #### is the view's number");

    CLI::App& voxelizing = addCommand("voxelize", "Write the phantom as a volume of voxels", voxelize);
    addSceneFlags(voxelizing, options);
    addGridFlags(voxelizing, options.grid);
    addOutputFlags(voxelizing, options, ".mha, .mhd, .tif, .npy, .raw, .proj or .png; #### is the slice's number");

    CLI::App& counting = addCommand("stats", "Report the range, sum and counts of a scene's projections", stats);
    addScanFlags(counting, options);
    addFilterFlags(counting, options.filter);

    if (argc > 1 && argv[1][0] != '-' &&
        program.get_subcommands([&](CLI::App* command) { return command->check_name(argv[1]); }).empty()) {
        throw InputError("this version has no command {:?}; it has presets, doctor, project, voxelize and stats",
                         std::string_view(argv[1]));
    }
    if (!parseFlags(program, argc, argv)) return Done;
    if (action == nullptr) throw InputError("a command is needed\n\n{}", program.help());

    catchSignals();
    return action(options);
}

}  // namespace
}  // namespace phantomscope::app::cli

int main(int argc, char** argv) {
    using namespace phantomscope::app::cli;
    return runProgram([&] { return run(argc, argv); });
}
