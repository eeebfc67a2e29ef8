// What each command does once its flags are read. Each returns the exit code.
#pragma once

#include "app/cli/exit_code.h"
#include "app/commands/request.h"

namespace phantomscope::app::cli {

struct Options : Request {
    bool json = false;
};

using Action = std::function<ExitCode(const Options&)>;

ExitCode listPresets(const Options& options);
ExitCode doctor(const Options& options);
ExitCode project(const Options& options);
ExitCode voxelize(const Options& options);

}  // namespace phantomscope::app::cli
