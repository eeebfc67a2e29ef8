#include "app/scan/finite_check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

bool needsFiniteCheck(ImageStream::Content content) {
    // A scene's limits keep exact line integrals finite, and a difference rightly shows where someone's stack is not.
    return content != ImageStream::Content::LineIntegrals && content != ImageStream::Content::Differences;
}

}  // namespace

FiniteCheck::FiniteCheck(const ImageStream& stream, gpu::Precision kept)
    : stream_(stream), single_(kept == gpu::Precision::Single), needed_(needsFiniteCheck(stream.content())) {}

void FiniteCheck::check(const gpu::HostCells& cells) {
    const auto checkAll = [this]<class Cell>(std::span<const Cell> all) {
        const Cell largest = single_ ? std::numeric_limits<float>::max() : std::numeric_limits<Cell>::max();
        const auto isBad = [largest](Cell cell) { return !(std::abs(cell) <= largest); };
        // Counting has no early exit, so the compiler can vectorise it.
        if (std::ranges::count_if(all, isBad) > 0) {
            refuse(cellsSeen_ + (std::ranges::find_if(all, isBad) - all.begin()));
        }
        cellsSeen_ += all.size();
    };
    if (needed_) std::visit(checkAll, cells);
}

void FiniteCheck::refuse(std::size_t cell) const {
    const int number = stream_.numberOf(cell / stream_.imageSize().cells());
    const std::string_view type = single_ ? "float32" : "float64";
    if (stream_.content() == ImageStream::Content::Transmissions) {
        throw InputError(
            "in view {}, a negative density makes the transmission too large for {}; correct the densities, lower "
            "exposure.attenuation_per_mm, or ask for line integrals",
            number, type);
    }
    if (stream_.content() == ImageStream::Content::NoisyLineIntegrals) {
        throw InputError(
            "in view {}, the noise makes a line integral too large for {}; raise exposure.attenuation_per_mm, or set "
            "exposure.photons, gain_spread and dead_cells to 0",
            number, type);
    }
    throw InputError("in slice {}, a voxel is not a finite {}; check the size of the values that went in", number,
                     type);
}

}  // namespace phantomscope::app
