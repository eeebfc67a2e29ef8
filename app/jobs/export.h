#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/formats/stack_formats.h"
#include "app/jobs/stack.h"

namespace phantomscope::app {

/// Where the views of an export go.
struct ExportPlan {
    const StackFormat* format = nullptr;
    /// One file for each view if the name has a run of #, and otherwise one for all.
    std::vector<std::filesystem::path> files;
    std::vector<RtkView> rtkViews;  ///< Empty unless each file gets RTK's geometry beside it.

    /// With those that go beside them.
    std::vector<std::filesystem::path> allFiles() const;
    /// The files that the export would replace.
    std::vector<std::filesystem::path> existingFiles() const;
};

/// Checks the name, the folder and the disk's space, and writes nothing. Throws InputError or MachineError.
ExportPlan planExport(const Stack& stack, const std::filesystem::path& name, gpu::Precision precision);

struct ExportResult {
    std::optional<GreyWindow> window;  ///< Of a format that is a picture.
    std::string note;                  ///< Something about the values that the user should know, or empty.
};

/// Replaces existing files. Each appears only when whole; those finished before a failure or a stop remain.
ExportResult runExport(const Stack& stack, const ExportPlan& plan, gpu::Projector& projector,
                       const JobControl& control);

}  // namespace phantomscope::app
