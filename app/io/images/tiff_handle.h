// An open TIFF file, whose messages are kept for the caller and never printed.
#pragma once

#include <tiffio.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace phantomscope::app {

class TiffHandle {
public:
    TiffHandle() = default;
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    /// The descriptor stays the caller's, and must outlive this. libtiff allocates no more than `mostBytes` at once,
    /// unless that is 0.
    bool open(int descriptor, const std::filesystem::path& name, const char* mode, tmsize_t mostBytes = 0) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        if (!options) throw std::bad_alloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), record, &error_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), record, &warning_);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), mostBytes);
        tiff_.reset(TIFFFdOpenExt(descriptor, name.filename().c_str(), mode, options.get()));
        return tiff_ != nullptr;
    }

    TIFF* get() const { return tiff_.get(); }
    /// The last error. Some calls fail with only a warning.
    std::string_view message() const { return error_[0] != 0 ? error_.data() : warning_.data(); }

private:
    using Message = std::array<char, 256>;

    static int record(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format, va_list values) {
        std::vsnprintf(static_cast<Message*>(message)->data(), sizeof(Message), format, values);
        return 1;  // Which keeps it from the library's own handler.
    }

    Message error_{}, warning_{};
    /// TIFFCleanup leaves the descriptor open, where TIFFClose would not.
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};
};

}  // namespace phantomscope::app
