#pragma once

#include <cstddef>
#include <span>
#include <vector>
#include "gpu/card_view.h"

namespace phantomscope::app {

/// The cells of a detector that measure nothing. Each is filled from the nearest live cells in its row or its column,
/// whichever gap is the narrower.
class DeadCells {
public:
    /// A gap wider than this many cells cannot be filled where the object shades it.
    static constexpr int mostGapCells = 4;

    DeadCells() = default;
    /// Throws InputError if every cell is dead.
    DeadCells(std::vector<bool> isDead, int columns);

    std::size_t count() const { return fills_.size(); }
    void fill(std::span<float> cells) const;
    /// The largest size of the values in wide gaps, among the cells from `first` to `end`.
    float largestInWideGaps(std::span<const float> cells, std::size_t first, std::size_t end) const;

    std::span<const gpu::CellFill> fills() const { return fills_; }
    /// Where among the fills those begin that need earlier ones.
    std::size_t secondRound() const { return secondRound_; }

private:
    std::vector<gpu::CellFill> fills_;
    std::size_t secondRound_ = 0;
};

/// Marks the cells that stay dark while those beside them are lit: whole lines at the border, and narrow gaps.
/// `brightest` has each cell's highest transmission in several views.
void markUnlitCells(std::span<const float> brightest, int columns, std::vector<bool>& isDead);

}  // namespace phantomscope::app
