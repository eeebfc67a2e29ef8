// MetaImage volumes: .mha holds its cells, and .mhd names a .raw file beside it.
#include <fmt/format.h>

#include <optional>

#include "app/formats/stack_formats.h"

namespace phantomscope::app {
namespace {

class MetaImageWriter final : public StackWriter {
public:
    MetaImageWriter(AtomicFile& file, const StackLayout& layout) : slicesLeft_(layout.views) {
        const std::optional<std::filesystem::path> dataPath = companionOf(file.name());
        if (dataPath) data_.emplace(*dataPath);
        cells_ = openRaw(data_ ? *data_ : file, layout);

        const gpu::Detector& slice = layout.detector;
        const double voxelMm = slice.cellWidthMm;
        const auto offsetMm = [&](std::size_t size) { return (1 - static_cast<double>(size)) / 2 * voxelMm; };
        file.write(fmt::format(
            "ObjectType = Image\nNDims = 3\nBinaryData = True\nBinaryDataByteOrderMSB = False\nCompressedData = False\n"
            "TransformMatrix = 1 0 0 0 1 0 0 0 1\nOffset = {0} {1} {2}\nElementSpacing = {3} {3} {3}\n"
            "DimSize = {4} {5} {6}\nElementType = MET_FLOAT\nElementDataFile = {7}\n",
            offsetMm(slice.columns), offsetMm(slice.rows), offsetMm(layout.views), voxelMm, slice.columns, slice.rows,
            layout.views, dataPath ? dataPath->filename().string() : "LOCAL"));
    }

    void write(const gpu::HostCells& view) override {
        cells_->write(view);
        if (--slicesLeft_ == 0 && data_) data_->commit();
    }

private:
    std::size_t slicesLeft_;
    std::optional<AtomicFile> data_;
    std::unique_ptr<StackWriter> cells_;
};

}  // namespace

std::optional<std::filesystem::path> companionOf(std::filesystem::path file) {
    const StackFormat* format = findStackFormat(file);
    if (format == nullptr || format->extension != ".mhd") return std::nullopt;
    return file.replace_extension(".raw");
}

std::unique_ptr<StackWriter> openMetaImage(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<MetaImageWriter>(file, layout);
}

}  // namespace phantomscope::app
