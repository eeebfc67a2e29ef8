// From the flags to files, and the report on them.
#pragma once

#include "app/cli/command_steps.h"
#include "app/scan/export.h"

namespace phantomscope::app::cli {

/// What is written, for the two kinds of report.
struct Output {
    Report report;
    std::string what;
};

/// Those that the output's format wants.
VolumeAxes volumeAxesOf(const Options& options);
Output describeVolume(const Options& options, const Stack& volume);

/// Fills the stack on `filler` and writes it, with a bar of its progress.
ExportResult writeOutput(const Options& options, const Stack& stack, const ExportPlan& plan, gpu::Projector& filler);
ExitCode reportOutput(const Options& options, const ExportPlan& plan, const ExportResult& result,
                      const RequestedProjector& worker, Output output);

}  // namespace phantomscope::app::cli
