#include "app/io/images/other_formats.h"

#include <map>

#include "app/base/errors.h"
#include "app/base/foreign_format.h"
#include "app/base/spelling.h"
#include "app/io/hdf5/array_name.h"

namespace phantomscope::app::stacks {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view conversion = "save its views as .npy, .tif or .mha";

/// The ending under which a format is read, or nothing.
std::string_view endingFor(std::string_view title) {
    static const std::map<std::string_view, std::string_view> endings{
        {tiffTitle, ".tif"}, {npyTitle, ".npy"}, {metaImageTitle, ".mha"}, {hdf5Title, ".h5"}, {matlabTitle, ".mat"}};
    const auto found = endings.find(title);
    return found == endings.end() ? "" : found->second;
}

/// The format of images that an ending stands for, or nothing.
std::string_view formatByName(const fs::path& path) {
    static const std::map<std::string, std::string_view> formats{
        {".nrrd", "NRRD"},         {".nhdr", "NRRD"}, {".nii", "NIfTI"}, {".dcm", "DICOM"}, {".ima", "DICOM"},
        {".npz", "NumPy archive"}, {".mrc", "MRC"},   {".png", "PNG"},   {".jpg", "JPEG"},  {".jpeg", "JPEG"},
        {".hdr", "Analyze"},       {".vtk", "VTK"},   {".gipl", "GIPL"}, {".fits", "FITS"}};
    const fs::path name = lowerCase(path.filename().string());
    const auto found = formats.find((name.extension() == ".gz" ? name.stem() : name).extension().string());
    return found == formats.end() ? "" : found->second;
}

}  // namespace

bool holdsImages(const fs::path& path) {
    if (ArrayName(path).container != Container::None) return true;
    const std::optional<std::string_view> title = foreignFormatOf(path);
    return title && (!endingFor(*title).empty() || !formatByName(path).empty());
}

void refuseOtherContent(const fs::path& path, std::string_view expected) {
    const std::optional<std::string_view> title = foreignFormatOf(path);
    if (!title || *title == expected) return;
    if (const std::string_view ending = endingFor(*title); !ending.empty()) {
        throw InputError("it is {}; give it a name that ends in {}", *title, ending);
    }
    const bool packed = title->ends_with("archive") || title->ends_with("compressed file");
    throw InputError("it is {}, which is not read as a stack; {}{}", *title, packed ? "unpack it, or " : "",
                     conversion);
}

void refuseEnding(const fs::path& path) {
    refuseOtherContent(path);
    const std::string_view format = formatByName(path);
    throw InputError(
        "a stack's name ends in .proj, .raw, .bin, .npy, .tif, .mha, .mhd, .h5, .nxs or .mat, and not in {:?}{}",
        path.extension().string(),
        format.empty() ? "" : fmt::format("; {} files are not read, so {}", format, conversion));
}

}  // namespace phantomscope::app::stacks
