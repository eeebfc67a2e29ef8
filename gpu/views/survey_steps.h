// Steps that sum up one view.
#pragma once

#include "gpu/views/step.h"

#include <algorithm>

namespace phantomscope::gpu {

/// The sum, which is finite only if every cell is, the highest value, and minus the lowest.
struct SumCells {
    using Result = Tally<1, 2>;
    const float* cells;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float value = cells[cell.index];
        tally.add({value});
        tally.raise(value, 0);
        tally.raise(-value, 1);
    }
};

/// How many cells have the highest value, and the next below it.
struct CountHighest {
    using Result = Tally<1>;
    const float* cells;
    float highest;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float value = cells[cell.index];
        tally.add({oneIf(value == highest)});
        tally.raise(value < highest ? value : -HUGE_VALF);
    }
};

/// The sum of the squares, and the largest size of a finite cell that lies below the limit.
struct SumSquares {
    using Result = Tally<1>;
    const float* cells;
    float below = HUGE_VALF;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float value = cells[cell.index];
        tally.add({static_cast<double>(value) * value});
        const float size = isFinite(value) ? std::fabs(value) : 0;
        tally.raise(value < below ? size : 0);
    }
};

/// Of every `stride`th finite cell: the count, how many are positive and negative, and the sum of the squares.
struct SampleSigns {
    using Result = Tally<4>;
    const float* cells;
    std::ptrdiff_t stride;

    PS_HOST_DEVICE void operator()(const Cell& sample, Result& tally) const {
        const float value = cells[sample.index * stride];
        if (isFinite(value)) tally.add({1, oneIf(value > 0), oneIf(value < 0), static_cast<double>(value) * value});
    }
};

/// Of every `stride`th cell and the next, if finite: the count, the sum of each, and that of their products.
struct SampleNeighbours {
    using Result = Tally<4>;
    const float* cells;
    std::ptrdiff_t stride;

    PS_HOST_DEVICE void operator()(const Cell& sample, Result& tally) const {
        const float first = cells[sample.index * stride], second = cells[sample.index * stride + 1];
        if (isFinite(first) && isFinite(second)) tally.add({1, first, second, static_cast<double>(first) * second});
    }
};

/// The steps to the cells before and above, and the cells' own sizes.
struct SumSteps {
    using Result = Tally<2>;
    const float* cells;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        if (cell.index == 0) return;
        const float value = cells[cell.index];
        const float step = std::fabs(value - cells[cell.index - 1]) +
                           std::fabs(value - cells[cell.row == 0 ? cell.index : cell.index - cell.columns]);
        if (isFinite(step)) tally.add({step, std::fabs(value)});
    }
};

/// A view as it lies in the plane of the axis.
struct PlaneView {
    const float* cells;
    const std::uint32_t* places;  ///< In the view, of each of the plane's cells.
    Size size;

    PS_HOST_DEVICE float at(int column, int row) const { return cells[places[row * size.columns + column]]; }
    /// The column that lies `depth` columns inside the left side (-1) or the right side (1).
    PS_HOST_DEVICE int columnFrom(int side, int depth) const { return side < 0 ? depth : size.columns - 1 - depth; }
};

/// Adds up each column, in arrays that start at 0. The result has the sums of the sizes and of the squares, and the
/// largest size in the first row and in the last.
struct SumColumns {
    using Result = Tally<2, 2>;
    PlaneView plane;
    Strips strips;
    double* sums;
    float* largest;

    PS_HOST_DEVICE void operator()(const Cell& strip, Result& tally) const {
        for (int row = 0; row < plane.size.rows; ++row) {
            for (int column = strips.first(strip); column < strips.end(strip); ++column) {
                const float value = plane.at(column, row), size = std::fabs(value);
                sums[column] += value;
                largest[column] = std::max(largest[column], size);
                tally.add({size, static_cast<double>(value) * value});
                if (row == 0) tally.raise(size, 0);
                if (row == plane.size.rows - 1) tally.raise(size, 1);
            }
        }
    }
};

/// The sizes of second differences inward from one side. It runs over their depths, and over every `rowStep`th row.
struct SampleSideBends {
    static constexpr int lag = 3;
    PlaneView plane;
    int side, rowStep;
    double* bends;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const auto at = [&](int depth) { return plane.at(plane.columnFrom(side, depth), cell.row * rowStep); };
        bends[cell.index] = std::fabs(at(cell.column) - 2.0 * at(cell.column + lag) + at(cell.column + 2 * lag));
    }
};

/// The largest size of the mean of so many rows in the outermost column. It runs over the first of them.
struct FindSidePeak {
    using Result = Tally<1>;
    PlaneView plane;
    int side, rows;

    PS_HOST_DEVICE void operator()(const Cell& first, Result& tally) const {
        double sum = 0;
        for (int row = first.index; row < first.index + rows; ++row) sum += plane.at(plane.columnFrom(side, 0), row);
        tally.raise(static_cast<float>(std::fabs(sum) / rows));
    }
};

/// The sum of the squares, and their moment about the middle of the plane.
struct SumMoments {
    using Result = Tally<2>;
    PlaneView plane;
    const double* placesMm;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const double value = plane.at(cell.column, cell.row);
        tally.add({value * value, value * value * placesMm[cell.column]});
    }
};

}  // namespace phantomscope::gpu
