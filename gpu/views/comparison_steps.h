// Steps that hold their view against ours.
#pragma once

#include "gpu/views/step.h"

#include <algorithm>

namespace phantomscope::gpu {

/// Our view and theirs, of the same size. Cells of theirs that are not finite take no part.
struct CellPairs {
    const float *ours, *theirs;

    PS_HOST_DEVICE float errorAt(int index) const {
        const float error = std::fabs(theirs[index] - ours[index]);
        return isFinite(theirs[index]) ? error : 0;
    }

    /// How far their cell lies outside the values of ours at and around it. 0 for one that is only slightly misplaced.
    PS_HOST_DEVICE float beyondNeighbours(const Cell& cell) const {
        float least = HUGE_VALF, most = -HUGE_VALF;
        for (int row = std::max(cell.row - 1, 0); row < std::min(cell.row + 2, cell.rows); ++row) {
            for (int column = std::max(cell.column - 1, 0); column < std::min(cell.column + 2, cell.columns);
                 ++column) {
                least = std::min(least, ours[row * cell.columns + column]);
                most = std::max(most, ours[row * cell.columns + column]);
            }
        }
        return std::max({least - theirs[cell.index], theirs[cell.index] - most, 0.0F});
    }
};

/// The sum of the errors' squares, their number, and the largest.
struct SumErrors {
    using Result = Tally<2>;
    CellPairs pair;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float error = pair.errorAt(cell.index);
        tally.add({static_cast<double>(error) * error, oneIf(isFinite(pair.theirs[cell.index]))});
        tally.raise(error);
    }
};

/// Its rank is minus the first cell whose error is not below this size.
struct FindError {
    using Result = Tally<1>;
    CellPairs pair;
    float size;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        tally.raiseRank(pair.errorAt(cell.index) < size ? INT32_MIN : -cell.index);
    }
};

/// Our value in one cell, and how far theirs lies beyond its neighbours. It runs once.
struct ExamineCell {
    using Result = Tally<2>;
    CellPairs pair;
    Cell examined;

    PS_HOST_DEVICE void operator()(const Cell& /*cell*/, Result& tally) const {
        tally.add({pair.ours[examined.index], pair.beyondNeighbours(examined)});
    }
};

struct Outlier {
    int index;
    float value;
    bool isIsolated;  ///< Most cells around it are within the bound.
};

struct ListOutliers {
    CellPairs pair;
    double bound;
    Listing<Outlier> list;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        Outlier* entry = pair.errorAt(cell.index) <= bound ? nullptr : list.next();
        if (entry == nullptr) return;
        int balance = 0;
        for (int row = std::max(cell.row - 2, 0); row < std::min(cell.row + 3, cell.rows); ++row) {
            for (int column = std::max(cell.column - 2, 0); column < std::min(cell.column + 3, cell.columns); ++column)
                balance += pair.errorAt(row * cell.columns + column) > bound ? -1 : 1;
        }
        *entry = {cell.index, pair.theirs[cell.index], balance > 0};
    }
};

/// Counts the cells that our noise changes, those of them that theirs changes alike, and the same for the shaded cells.
struct MatchNoise {
    using Result = Tally<4>;
    const float *clean, *noisy, *theirs;
    float nearShare;  ///< Of the noise, within which two cells are alike.

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float plain = clean[cell.index];
        const float error = std::fabs(theirs[cell.index] - noisy[cell.index]);
        const bool isAlike = error < nearShare * std::fabs(theirs[cell.index] - plain);
        const bool isChanged = noisy[cell.index] != plain;
        tally.add({oneIf(isChanged), oneIf(isChanged && isAlike), oneIf(plain != 0),
                   oneIf(plain != 0 && (isAlike || error < 1e-3F * std::fabs(plain)))});
    }
};

}  // namespace phantomscope::gpu
