#pragma once

#include "app/scan/image_stream.h"

namespace phantomscope::app {

/// Refuses a stack whose values overflow the precision in which they will be kept.
class FiniteCheck {
public:
    FiniteCheck(const ImageStream& stream, gpu::Precision kept);

    /// Takes the stack's batches in order. Throws InputError, which names the image and the cause.
    void check(const gpu::HostCells& cells);
    /// In place of `check`, for cells that are known to be finite.
    void skip(std::size_t cells) { cellsSeen_ += cells; }

private:
    [[noreturn]] void refuse(std::size_t cell) const;

    const ImageStream& stream_;
    bool single_;
    bool needed_;
    std::size_t cellsSeen_ = 0;
};

}  // namespace phantomscope::app
