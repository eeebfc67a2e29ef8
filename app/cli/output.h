// Writes a command's output files, and reports on them.
#pragma once

#include "app/cli/command_steps.h"
#include "app/commands/volume_export.h"
#include "app/scan/export.h"

namespace phantomscope::app::cli {

/// What is written, for the two kinds of report.
struct Output {
    Report report;
    std::string what;
    std::string then;  ///< Further lines of the text report.
};

Output describeVolume(const VolumeExport& job);

/// Computes the images and writes them, with a bar of their progress.
ExportResult writeWithProgress(Options options, const ImageStream& stream, const ExportPlan& plan,
                               FallbackProjector& projector);
ExitCode reportOutput(const Options& options, const ExportPlan& plan, const ExportResult& result,
                      const gpu::Projector& worker, Output output);

}  // namespace phantomscope::app::cli
