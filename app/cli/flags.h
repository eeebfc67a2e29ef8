// The flags that several commands share.
#pragma once

#include "app/cli/boundary.h"
#include "app/cli/commands.h"
#include "app/commands/reconstruct.h"

namespace phantomscope::app::cli {

/// A choice that stays empty unless it is given. `names` are in the order of the enumeration.
template <class Enum>
void addOptionalChoice(CLI::App& command, const std::string& flag, std::optional<Enum>& target,
                       std::span<const std::string_view> names, const std::string& help) {
    const std::vector<std::string> known(names.begin(), names.end());
    const auto store = [&target, known](const std::string& name) {
        target = static_cast<Enum>(std::ranges::find(known, lowerCase(name)) - known.begin());
    };
    command.add_option_function<std::string>(flag, store, help)->check(CLI::IsMember(known, CLI::ignore_case));
}

void addMachineFlags(CLI::App& command, Options& options);
/// SCENE and all that says how to read it.
void addSourceFlags(CLI::App& command, Options& options);
/// The source's flags, the precision, and the machine's flags.
void addSceneFlags(CLI::App& command, Options& options);
/// The scene's flags, the views and the quantity.
void addScanFlags(CLI::App& command, Options& options);
void addOutputFlags(CLI::App& command, Options& options, const std::string& help);
/// The size, the voxel, the centre, the unit and the output.
void addVolumeFlags(CLI::App& command, Options& options);

/// The method, and any stack to reconstruct.
void addReconstructionFlags(CLI::App& command, Options& options, ReconstructionOptions& flags);

/// Adds a command with --json. If the flags choose it, it becomes `chosen`.
CLI::App& addCommand(CLI::App& program, Options& options, Action& chosen, const char* name, const char* help,
                     Action action);

/// Each of these adds one command with its flags.
void addCalibrate(CLI::App& program, Options& options, Action& chosen);
void addCheckLesson(CLI::App& program, Options& options, Action& chosen);
void addCompare(CLI::App& program, Options& options, Action& chosen);
void addConvert(CLI::App& program, Options& options, Action& chosen);
void addGrade(CLI::App& program, Options& options, Action& chosen);
void addMaterials(CLI::App& program, Options& options, Action& chosen);
void addMeasure(CLI::App& program, Options& options, Action& chosen);
void addReconstruct(CLI::App& program, Options& options, Action& chosen);
void addSpectrum(CLI::App& program, Options& options, Action& chosen);
void addStats(CLI::App& program, Options& options, Action& chosen);

}  // namespace phantomscope::app::cli
