// The flags that several commands share.
#pragma once

#include "app/cli/boundary.h"
#include "app/cli/commands.h"

namespace phantomscope::app::cli {

void addMachineFlags(CLI::App& command, Options& options);
/// SCENE and all that says how to read it, the precision, and the machine's flags.
void addSceneFlags(CLI::App& command, Options& options);
/// The scene's flags, the views and the quantity.
void addScanFlags(CLI::App& command, Options& options);
void addOutputFlags(CLI::App& command, Options& options, const std::string& help);
void addGridFlags(CLI::App& command, VolumeGrid& grid);

/// Adds a command with --json. If the flags choose it, it becomes `chosen`.
CLI::App& addCommand(CLI::App& program, Options& options, Action& chosen, const char* name, const char* help,
                     Action action);

/// Each of these adds one command with its flags.
void addCompare(CLI::App& program, Options& options, Action& chosen);
void addConvert(CLI::App& program, Options& options, Action& chosen);
void addStats(CLI::App& program, Options& options, Action& chosen);

}  // namespace phantomscope::app::cli
