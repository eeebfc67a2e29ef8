#include <png.h>

#include <algorithm>
#include <cmath>

#include "app/io/images/stack_formats.h"

namespace phantomscope::app {
namespace {

class PngWriter final : public StackWriter {
public:
    PngWriter(AtomicFile& file, StackLayout layout) : file_(file), layout_(std::move(layout)) {}

    void write(const gpu::HostCells& view) override {
        std::vector<png_byte> greys(layout_.image.cells());
        std::visit(
            [&](auto cells) { std::ranges::transform(cells, greys.begin(), [&](double v) { return greyOf(v); }); },
            view);

        std::string description = layout_.describe(0);
        std::string key = "Description";
        png_text text{PNG_TEXT_COMPRESSION_NONE, key.data(), description.data()};
        std::vector<png_bytep> rows;
        rows.reserve(layout_.image.rows);
        for (int row = 0; row < layout_.image.rows; ++row) {
            rows.push_back(&greys[static_cast<std::size_t>(row) * layout_.image.columns]);
        }
        if (!encode(text, rows)) file_.fail("libpng could not encode the picture");
        file_.write(encoded_);
    }

private:
    /// libpng leaves by longjmp on an error, so nothing here has a destructor.
    bool encode(png_text& text, std::vector<png_bytep>& rows) {
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports its errors in no other way.
        if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) {
            png_destroy_write_struct(&png, &info);
            return false;
        }
        const auto append = [](png_structp from, png_bytep bytes, std::size_t count) {
            static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<const char*>(bytes), count);
        };
        png_set_write_fn(png, &encoded_, append, [](png_structp /*from*/) {});
        png_set_IHDR(png, info, layout_.image.columns, layout_.image.rows, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_text(png, info, &text, 1);
        png_set_rows(png, info, rows.data());
        png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
        png_destroy_write_struct(&png, &info);
        return true;
    }

    png_byte greyOf(double value) const {
        const GreyWindow& window = layout_.window;
        if (!(value > window.black)) return 0;
        if (value >= window.white) return 255;
        return static_cast<png_byte>(std::lround(255 * (value - window.black) / (window.white - window.black)));
    }

    AtomicFile& file_;
    StackLayout layout_;
    std::string encoded_;
};

}  // namespace

std::unique_ptr<StackWriter> openPng(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<PngWriter>(file, layout);
}

}  // namespace phantomscope::app
