#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gpu/views/intensity_steps.h"
#include "gpu/views/view.h"

namespace phantomscope::app {

/// The cells of a detector that measure nothing. Each is filled from the nearest live cells in its row or its column,
/// whichever gap is the narrower.
class DeadCells {
public:
    /// A gap wider than this many cells cannot be filled where the object shades it.
    static constexpr int mostGapCells = 4;

    DeadCells() = default;
    /// Throws InputError if every cell is dead.
    DeadCells(std::vector<bool> isDead, int columns, gpu::Workspace& workspace);

    int count() const { return fills_.cells(); }
    /// 1 for each cell that is dead, and 0 for the others.
    const gpu::Array<const std::uint8_t>& marks() const { return marks_; }
    void fill(const gpu::Array<float>& cells) const;
    /// The largest size of the values in wide gaps, among the cells from `first` to `end`.
    float largestInWideGaps(const gpu::View& cells, int first, int end) const;

private:
    gpu::Array<const std::uint8_t> marks_;
    gpu::Array<const gpu::CellFill> fills_;
    int secondRound_ = 0;  ///< Where among the fills those begin that need earlier ones.
};

/// Marks the cells that stay dark while those beside them are lit: whole lines at the border, and narrow gaps.
/// `brightest` has each cell's highest transmission in several views.
void markUnlitCells(std::span<const float> brightest, int columns, std::vector<bool>& isDead);

}  // namespace phantomscope::app
