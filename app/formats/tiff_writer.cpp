#include <tiffio.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "app/formats/stack_formats.h"

namespace phantomscope::app {
namespace {

class TiffWriter final : public StackWriter {
public:
    TiffWriter(AtomicFile& file, const StackLayout& layout)
        : file_(file), detector_(layout.detector), describe_(layout.describe) {
        const std::size_t bytes = layout.views * (detector_.cells() * sizeof(float) + pageOverheadBytes);
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options, recordError, this);
        errno = 0;
        tiff_.reset(TIFFFdOpenExt(file.descriptor(), "", bytes > classicLimitBytes ? "w8" : "w", options));
        TIFFOpenOptionsFree(options);
        require(tiff_ != nullptr);
    }

    void write(const gpu::HostCells& view) override {
        errno = 0;
        set(TIFFTAG_IMAGEWIDTH, detector_.columns);
        set(TIFFTAG_IMAGELENGTH, detector_.rows);
        set(TIFFTAG_ROWSPERSTRIP, detector_.rows);
        set(TIFFTAG_SAMPLESPERPIXEL, 1);
        set(TIFFTAG_BITSPERSAMPLE, 32);
        set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
        set(TIFFTAG_XRESOLUTION, 10 / detector_.cellWidthMm);
        set(TIFFTAG_YRESOLUTION, 10 / detector_.cellHeightMm);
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

    static int recordError(TIFF* /*tiff*/, void* writer, const char* /*module*/, const char* format, va_list values) {
        auto& message = static_cast<TiffWriter*>(writer)->error_;
        std::vsnprintf(message.data(), message.size(), format, values);
        return 1;
    }

    void require(bool succeeded) const {
        if (succeeded) return;
        // libtiff says only where it stopped. The system says why.
        if (errno != 0) file_.failWithErrno();
        file_.fail(error_.data());
    }

    template <class Value>
    void set(std::uint32_t tag, Value value) {
        require(TIFFSetField(tiff_.get(), tag, value) != 0);
    }

    AtomicFile& file_;
    gpu::Detector detector_;
    std::function<std::string(std::size_t)> describe_;
    std::size_t pages_ = 0;
    std::vector<float> scratch_;
    std::array<char, 256> error_{};
    /// TIFFCleanup leaves the descriptor open, where TIFFClose would not.
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};
};

}  // namespace

std::unique_ptr<StackWriter> openTiff(AtomicFile& file, const StackLayout& layout) {
    return std::make_unique<TiffWriter>(file, layout);
}

}  // namespace phantomscope::app
