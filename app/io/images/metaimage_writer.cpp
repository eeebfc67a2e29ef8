// MetaImage as RTK wants it: .mha holds its cells, and .mhd names a .raw file beside it.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/base/text_parsing.h"
#include "app/io/images/stack_formats.h"

namespace phantomscope::app {
namespace {

/// ITK takes a name that starts with LIST for a list and one with ~ for a full path, and skips a leading = or colon.
std::string nameForItk(const std::string& name) {
    return name.starts_with("LIST") || name.find_first_of("~=:") == 0 ? "./" + name : name;
}

class MetaImageWriter final : public StackWriter {
public:
    MetaImageWriter(AtomicFile& file, const StackLayout& layout) : layout_(layout) {
        const std::optional<std::filesystem::path> dataPath = companionOf(file.name());
        const std::string dataName = dataPath ? dataPath->filename().string() : "LOCAL";
        if (trimmed(dataName) != dataName || dataName.find('\n') != std::string::npos) {
            throw InputError(
                "cannot write {:?}: a header cannot name a file that starts with a space or has a line "
                "break; rename it, or use .mha",
                file.name().string());
        }
        cells_ = openRaw(dataPath ? file.addCompanion(*dataPath) : file, layout);
        if (!layout.rtkViews.empty()) {
            file.addCompanion(geometryFileOf(file.name())).write(rtkGeometryText(layout.rtkViews));
        }

        const ImageSize& image = layout.image;
        const gpu::Vec3 spacing(image.cellWidthMm, image.cellHeightMm, layout.stepMm);
        const gpu::Vec3 offset =
            layout.centerMm + (1.0 - gpu::Vec3(image.columns, image.rows, layout.views)) / 2.0 * spacing;
        file.write(fmt::format(
            "ObjectType = Image\nNDims = 3\nBinaryData = True\nBinaryDataByteOrderMSB = False\nCompressedData = False\n"
            "TransformMatrix = 1 0 0 0 1 0 0 0 1\nOffset = {} {} {}\nElementSpacing = {} {} {}\n"
            "DimSize = {} {} {}\nElementType = MET_FLOAT\nElementDataFile = {}\n",
            offset.x, offset.y, offset.z, spacing.x, spacing.y, spacing.z, image.columns, image.rows, layout.views,
            nameForItk(dataName)));
    }

    void write(const gpu::HostCells& view) override {
        const bool keepsOrder = layout_.isVolume || (!layout_.rtkViews.empty() && layout_.rtkViews[written_].mirrored);
        cells_->write(keepsOrder ? view : bottomUp(view));
        ++written_;
    }

private:
    gpu::HostCells bottomUp(const gpu::HostCells& view) {
        const std::span<const float> cells = asFloats(view, rounded_);
        const std::size_t columns = layout_.image.columns;
        reversed_.resize(cells.size());
        for (std::size_t start = 0; start < cells.size(); start += columns) {
            std::ranges::copy(cells.subspan(start, columns), &reversed_[cells.size() - start - columns]);
        }
        return std::span<const float>(reversed_);
    }

    StackLayout layout_;
    std::size_t written_ = 0;
    std::unique_ptr<StackWriter> cells_;
    std::vector<float> rounded_;
    std::vector<float> reversed_;
};

}  // namespace

std::optional<std::filesystem::path> companionOf(std::filesystem::path file) {
    const StackFormat* format = findStackFormat(file);
    if (format == nullptr || format->extension != ".mhd") return std::nullopt;
    // ITK takes any name with a % for a pattern, and has no way to escape it.
    std::string name;
    for (const char letter : file.stem().string()) name += letter == '%' ? "percent" : std::string(1, letter);
    return file.replace_filename(name + ".raw");
}

std::filesystem::path geometryFileOf(std::filesystem::path file) {
    return file.replace_extension(".xml");
}

std::unique_ptr<StackWriter> openMetaImage(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<MetaImageWriter>(file, layout);
}

}  // namespace phantomscope::app
