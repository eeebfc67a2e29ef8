#include "app/cli/flags.h"

namespace phantomscope::app::cli {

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

CLI::App& addCommand(CLI::App& program, Options& options, Action& chosen, const char* name, const char* help,
                     Action action) {
    CLI::App& command = *program.add_subcommand(name, help);
    command.add_flag("--json", options.json, "Report as one JSON object");
    return *command.callback([&chosen, action = std::move(action)] { chosen = action; });
}

}  // namespace phantomscope::app::cli
