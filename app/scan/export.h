#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/io/images/stack_formats.h"
#include "app/scan/image_stream.h"

namespace phantomscope::app {

/// Where the views of an export go.
struct ExportPlan {
    const StackFormat* format = nullptr;
    /// One file for each view if the name has a run of #, and otherwise one for all.
    std::vector<std::filesystem::path> files;
    std::vector<RtkView> rtkViews;  ///< Empty unless each file gets RTK's geometry beside it.
    /// What the user has agreed to replace. `planExport` leaves it empty.
    Replaceable replaceable;
    /// Files of the same series, for the scan's other views, that are there already.
    std::vector<std::filesystem::path> otherParts;

    bool makesFolder = false;

    /// One of `files`, and those that go beside it.
    std::vector<std::filesystem::path> withCompanions(const std::filesystem::path& file) const;
    /// All of `files`, with those that go beside them.
    std::vector<std::filesystem::path> allFiles() const;
    /// The files that the export would replace.
    std::vector<std::filesystem::path> existingFiles() const;
};

/// Checks the name, the folder and the disk's space, and writes nothing. It refuses a series that would leave
/// some files of the one that it replaces. Throws InputError or MachineError.
ExportPlan planExport(const ImageStream& stream, const std::filesystem::path& name, gpu::Precision precision);

/// These inputs, and RTK's geometry beside each MetaImage among them, which is a part of that stack.
std::vector<std::filesystem::path> withGeometryFiles(std::vector<std::filesystem::path> inputs);

/// For a message: "p3.tif" and 4 more.
std::string firstAndCount(const std::vector<std::filesystem::path>& files);

struct ExportResult {
    std::optional<GreyWindow> window;  ///< Of a format that is a picture.
    std::string note;                  ///< Something about the files that the user should know, or empty.
};

/// Each file appears only when whole, and replaces only what the plan allows. The files of a new series appear one by
/// one, and those finished remain after a stop or a MachineError. A series that replaces files appears all at once.
ExportResult runExport(const ImageStream& stream, const ExportPlan& plan, gpu::Projector& projector,
                       const JobControl& control);

}  // namespace phantomscope::app
