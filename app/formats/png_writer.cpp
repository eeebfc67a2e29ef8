#include <png.h>

#include <algorithm>
#include <cmath>

#include "app/formats/stack_formats.h"

namespace phantomscope::app {
namespace {

class PngWriter final : public StackWriter {
public:
    PngWriter(AtomicFile& file, const StackLayout& layout) : file_(file), layout_(layout) {}

    void write(const gpu::HostCells& view) override {
        std::vector<png_byte> greys(layout_.detector.cells());
        std::visit(
            [&](auto cells) { std::ranges::transform(cells, greys.begin(), [&](double v) { return greyOf(v); }); },
            view);

        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        image.width = layout_.detector.columns;
        image.height = layout_.detector.rows;
        image.format = PNG_FORMAT_GRAY;
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
        std::vector<std::byte> encoded(size);
        if (png_image_write_to_memory(&image, encoded.data(), &size, 0, greys.data(), 0, nullptr) == 0) {
            file_.fail(image.message);
        }
        file_.write(std::span(encoded).first(size));
    }

private:
    png_byte greyOf(double value) const {
        const GreyWindow& window = layout_.window;
        if (!(value > window.black)) return 0;
        if (value >= window.white) return 255;
        return static_cast<png_byte>(std::lround(255 * (value - window.black) / (window.white - window.black)));
    }

    AtomicFile& file_;
    StackLayout layout_;
};

}  // namespace

std::unique_ptr<StackWriter> openPng(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<PngWriter>(file, layout);
}

}  // namespace phantomscope::app
