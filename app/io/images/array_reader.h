// A stack that is already in memory, as NumPy holds it, or on a card.
#pragma once

#include "app/io/images/open_stack.h"
#include "app/io/images/stored_array.h"

namespace phantomscope::app {

/// It owns nothing.
struct StridedArray {
    const std::byte* first = nullptr;
    stacks::NumberType type;
    stacks::Extents extents{};
    std::array<std::ptrdiff_t, 3> strideBytes{};  ///< Any may be negative or 0.
    std::optional<int> card;                      ///< The one that it lies on, as float32.
};

/// Reads the array where it lies, so that must outlive the source. The detector and the number of views, if that is
/// known, tell a sinogram from one view. Throws InputError.
std::unique_ptr<ViewSource> openArray(const StridedArray& array, const RawLayout& layout, const Detector& detector,
                                      std::size_t views = 0);

}  // namespace phantomscope::app
