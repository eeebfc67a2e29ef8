// Steps that find what is wrong with the same cells in every view.
#pragma once

#include "gpu/views/comparison_steps.h"

namespace phantomscope::gpu {

/// One cell of the detector over several views. It starts as zeros.
struct CellHistory {
    float views;
    float errors, errorSquares;
    float products, ourSquares;  ///< Of our value with the error, and with itself.
    float ours, ourFourths;
    float least, most;
    float spikes;  ///< The views in which the error is far larger than that of the cells around it.

    PS_HOST_DEVICE bool isBad(int allViews) const {
        // A stuck cell is wrong only while it should hold something else.
        const bool isStuck = least == most && views >= 3;
        return spikes >= std::max(2.0F, (isStuck ? 0.1F : 0.8F) * static_cast<float>(allViews));
    }
};

struct AddToHistories {
    static constexpr bool isWorthThreads = true;
    CellPairs pair;
    CellHistory* histories;
    float* sizes;  ///< Of this view's errors.

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float ours = pair.ours[cell.index], theirs = pair.theirs[cell.index];
        const float error = theirs - ours;
        sizes[cell.index] = isFinite(error) ? std::fabs(error) : 0;
        if (!isFinite(error)) return;
        CellHistory& own = histories[cell.index];
        own.least = own.views == 0 ? theirs : std::min(own.least, theirs);
        own.most = own.views == 0 ? theirs : std::max(own.most, theirs);
        ++own.views;
        own.errors += error;
        own.errorSquares += error * error;
        own.products += error * ours;
        own.ourSquares += ours * ours;
        own.ours += ours;
        own.ourFourths += ours * ours * ours * ours;
    }
};

struct AddSpikes {
    static constexpr bool isWorthThreads = true;
    /// A spike is this many times as far off as the cells to both sides of it, along a row or a column.
    static constexpr float spikeRatio = 6;
    CellPairs pair;
    const float* sizes;
    double bound;
    CellHistory* histories;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float size = sizes[cell.index];
        if (size <= bound || isBesideShadow(cell)) return;
        float around = std::max(errorBeside(cell.index, -1, cell.column),
                                errorBeside(cell.index, 1, cell.columns - 1 - cell.column));
        // A whole row that is off counts only if it is stuck, since the flat end of a shape can be off like that.
        CellHistory& own = histories[cell.index];
        if (own.least == own.most && pair.ours[cell.index] != 0 && cell.row > 0 && cell.row + 1 < cell.rows &&
            pair.theirs[cell.index - cell.columns] != 0 && pair.theirs[cell.index + cell.columns] != 0) {
            around = std::min(around, std::max(errorBeside(cell.index, -cell.columns, cell.row),
                                               errorBeside(cell.index, cell.columns, cell.rows - 1 - cell.row)));
        }
        // Voxels that shorten the tip of a shadow leave a spike too, but one among the values around it.
        if (size > spikeRatio * around && pair.beyondNeighbours(cell) > 0.2 * size) ++own.spikes;
    }

    /// The error on one side of a cell. It looks up to three cells away, so that a small cluster counts as spikes too.
    PS_HOST_DEVICE float errorBeside(int index, int step, int room) const {
        if (room < 2) return room == 0 ? 0 : sizes[index + step];
        const float second = sizes[index + 2 * step];
        return room == 2 ? second
                         : std::min(std::max(sizes[index + step], second), std::max(second, sizes[index + 3 * step]));
    }

    /// Whether the cell is 0 only because their shadow ends before it.
    PS_HOST_DEVICE bool isBesideShadow(const Cell& cell) const {
        const auto isZero = [&](int down, int across) {
            const int row = cell.row + down, column = cell.column + across;
            return row >= 0 && row < cell.rows && column >= 0 && column < cell.columns &&
                   pair.theirs[row * cell.columns + column] == 0;
        };
        return isZero(0, 0) && (isZero(0, -3) || isZero(0, 3)) && (cell.rows == 1 || isZero(-3, 0) || isZero(3, 0));
    }
};

struct MarkBadCells {
    const CellHistory* histories;
    int views;
    std::uint8_t* isBad;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        isBad[cell.index] = histories[cell.index].isBad(views) ? 1 : 0;
    }
};

/// Marks the rest of each line that is stuck as a whole, which is wrong only where it is shaded.
struct MarkStuckLines {
    const CellHistory* histories;
    Lines lines;
    std::uint8_t* isBad;

    PS_HOST_DEVICE void operator()(const Cell& line) const {
        int found = 0, shaded = 0;
        for (int place = 0; place < lines.length; ++place) {
            const int index = lines.cellAt(line.index, place);
            if (histories[index].least < histories[index].most) return;
            found += isBad[index];
            shaded += histories[index].ourSquares > 0 ? 1 : 0;
        }
        if (found < 3 || 3 * found < shaded) return;
        for (int place = 0; place < lines.length; ++place) isBad[lines.cellAt(line.index, place)] = 1;
    }
};

/// With what would account for it, were it merely uneven.
struct BadCell {
    int index;
    float offset, extraGain;
};

struct ListBadCells {
    const CellHistory* histories;
    const std::uint8_t* isBad;
    Listing<BadCell> list;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        BadCell* entry = isBad[cell.index] == 0 ? nullptr : list.next();
        const CellHistory& own = histories[cell.index];
        if (entry != nullptr) *entry = {cell.index, own.errors / own.views, own.products / own.ourSquares};
    }
};

/// Fits each sound cell an offset, and a gain. The result has the power of the errors, the parts of it that each fit
/// accounts for, the power of our values, and that of their change from view to view.
struct FitCellGains {
    using Result = Tally<5>;
    const CellHistory* histories;
    int views;
    double bound;
    float *offsets, *extraGains;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const CellHistory& own = histories[cell.index];
        offsets[cell.index] = extraGains[cell.index] = 0;
        if (own.views < 3 || own.isBad(views)) return;
        const float offset = offsets[cell.index] = own.errors / own.views;
        const float gain = extraGains[cell.index] = own.ourSquares > bound * bound ? own.products / own.ourSquares : 0;
        // Noise alone gives each fitted number the power of one view.
        const auto beyondChance = [&](double power, double count) {
            return power - (own.errorSquares - power) / (count - 1);
        };
        const double shadedViews = gain != 0 ? own.ourSquares / own.ourFourths * own.ourSquares : 0;
        tally.add({own.errorSquares, beyondChance(offset * own.errors, own.views),
                   shadedViews > 2.5 ? beyondChance(gain * own.products, shadedViews) : 0, own.ourSquares,
                   own.ourSquares - own.ours * own.ours / own.views});
    }
};

/// Of the errors that such a pattern gives: the squares, the sizes, and the products with the cell before. Then the
/// cells that it can show in, those in the air that stand out, and all in the air.
struct SumPattern {
    using Result = Tally<6>;
    const CellHistory* histories;
    int views;
    const float* pattern;
    bool multiplies;
    double usual, typical;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        if (cell.index == 0) return;
        const float ourSquares = histories[cell.index].ourSquares;
        const double weight = multiplies ? std::sqrt(ourSquares / static_cast<float>(views)) : 1;
        const double own = pattern[cell.index] * weight;
        tally.add({own * own, std::fabs(own), own * pattern[cell.index - 1] * weight,
                   oneIf(ourSquares > 0 || !multiplies),
                   oneIf(ourSquares == 0 && std::fabs(own - usual) > 0.1 * typical), oneIf(ourSquares == 0)});
    }
};

}  // namespace phantomscope::gpu
