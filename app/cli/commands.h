// What each command does once its flags are read. Each returns the exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/exit_code.h"
#include "app/exchange/import.h"
#include "app/jobs/backend.h"
#include "app/jobs/stack.h"

namespace phantomscope::app::cli {

struct Options {
    std::string scene;
    ImportOptions import;
    std::optional<std::string> geometry;
    std::vector<std::string> overrides;
    std::string views = ":";
    std::optional<double> angleDeg;
    Quantity quantity = Quantity::LineIntegral;
    BackendOptions backend;
    std::string output;
    bool force = false;
    VolumeGrid grid;
    bool json = false;
    gpu::StopCheck interrupted;
};

using Action = std::function<ExitCode(const Options&)>;

ExitCode listPresets(const Options& options);
ExitCode doctor(const Options& options);
ExitCode project(const Options& options);
ExitCode voxelize(const Options& options);

}  // namespace phantomscope::app::cli
