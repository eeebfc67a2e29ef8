// The formats whose cells are written as they lie in memory: .raw, .proj and .npy.
#include <fmt/format.h>

#include <bit>

#include "app/io/images/stack_formats.h"

namespace phantomscope::app {
namespace {

static_assert(std::endian::native == std::endian::little, "these formats are little-endian");

class RawWriter final : public StackWriter {
public:
    explicit RawWriter(AtomicFile& file) : file_(file) {}

    void write(const gpu::HostCells& view) override { file_.write(std::as_bytes(asFloats(view, scratch_))); }

private:
    AtomicFile& file_;
    std::vector<float> scratch_;
};

class NpyWriter final : public StackWriter {
public:
    NpyWriter(AtomicFile& file, const StackLayout& layout) : file_(file) {
        using namespace std::string_view_literals;
        const std::string description =
            fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {}, {}), }}",
                        gpu::bytesPerCell(layout.precision), layout.views, layout.image.rows, layout.image.columns);
        // Version 1.0, then the length of the rest (118), which starts the cells at byte 128.
        file_.write("\x93NUMPY\x01\x00\x76\x00"sv);
        file_.write(fmt::format("{:117}\n", description));
    }

    void write(const gpu::HostCells& view) override {
        std::visit([&](auto cells) { file_.write(std::as_bytes(cells)); }, view);
    }

private:
    AtomicFile& file_;
};

}  // namespace

std::unique_ptr<StackWriter> openRaw(AtomicFile& file, const StackLayout& /*layout*/) {
    return std::make_unique<RawWriter>(file);
}

std::unique_ptr<StackWriter> openNpy(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<NpyWriter>(file, layout);
}

}  // namespace phantomscope::app
