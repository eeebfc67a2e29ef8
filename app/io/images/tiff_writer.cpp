#include <cerrno>

#include "app/io/images/stack_formats.h"
#include "app/io/images/tiff_handle.h"

namespace phantomscope::app {
namespace {

class TiffWriter final : public StackWriter {
public:
    TiffWriter(AtomicFile& file, const StackLayout& layout)
        : file_(file), image_(layout.image), describe_(layout.describe) {
        const std::size_t bytes = layout.views * (image_.cells() * sizeof(float) + pageOverheadBytes);
        errno = 0;
        require(tiff_.open(file.descriptor(), file.name(), bytes > classicLimitBytes ? "w8" : "w"));
    }

    void write(const gpu::HostCells& view) override {
        errno = 0;
        set<std::uint32_t>(TIFFTAG_IMAGEWIDTH, image_.columns);
        set<std::uint32_t>(TIFFTAG_IMAGELENGTH, image_.rows);
        set<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, image_.rows);
        set(TIFFTAG_SAMPLESPERPIXEL, 1);
        set(TIFFTAG_BITSPERSAMPLE, 32);
        set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
        set(TIFFTAG_XRESOLUTION, 10 / image_.cellWidthMm);
        set(TIFFTAG_YRESOLUTION, 10 / image_.cellHeightMm);
        set(TIFFTAG_SOFTWARE, "Phantomscope " PHANTOMSCOPE_VERSION);
        set(TIFFTAG_IMAGEDESCRIPTION, describe_(pages_++).c_str());
        const std::span<const float> cells = asFloats(view, scratch_);
        // A raw strip is only read, although libtiff's signature does not promise it.
        require(TIFFWriteRawStrip(tiff_.get(), 0, const_cast<float*>(cells.data()),
                                  static_cast<tmsize_t>(cells.size_bytes())) >= 0);
        require(TIFFWriteDirectory(tiff_.get()) != 0);
    }

private:
    static constexpr std::size_t classicLimitBytes = 0xFFFF'0000;
    static constexpr std::size_t pageOverheadBytes = 4096;

    void require(bool succeeded) const {
        if (succeeded) return;
        // libtiff says only where it stopped. The system says why.
        file_.require(lastSystemError());
        file_.fail(tiff_.message());
    }

    template <class Value>
    void set(std::uint32_t tag, Value value) {
        require(TIFFSetField(tiff_.get(), tag, value) != 0);
    }

    AtomicFile& file_;
    ImageSize image_;
    std::function<std::string(std::size_t)> describe_;
    std::size_t pages_ = 0;
    std::vector<float> scratch_;
    TiffHandle tiff_;
};

}  // namespace

std::unique_ptr<StackWriter> openTiff(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<TiffWriter>(file, layout);
}

}  // namespace phantomscope::app
