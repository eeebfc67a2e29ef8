// Steps that turn measured intensities into line integrals.
#pragma once

#include "gpu/beer_lambert.h"
#include "gpu/views/step.h"

#include <algorithm>

namespace phantomscope::gpu {

struct AddFrame {
    const float* frame;
    double* sums;

    PS_HOST_DEVICE void operator()(const Cell& cell) const { sums[cell.index] += frame[cell.index]; }
};

/// A view of intensities, with its fields.
struct Intensities {
    const float *cells, *flat, *dark;

    PS_HOST_DEVICE float signalAt(int index) const { return cells[index] - dark[index]; }
    PS_HOST_DEVICE float rangeAt(int index) const { return flat[index] - dark[index]; }
};

/// Keeps each cell's least signal of the open beam, and its highest transmission.
struct SurveyLight {
    Intensities view;
    float *open, *brightest;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float range = view.rangeAt(cell.index);
        open[cell.index] = std::min(open[cell.index], range);
        if (range > 0) brightest[cell.index] = std::max(brightest[cell.index], view.signalAt(cell.index) / range);
    }
};

/// Its highest is minus the least signal above 0.
struct FindLeastSignal {
    using Result = Tally<1>;
    Intensities view;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float signal = view.signalAt(cell.index);
        tally.raise(signal > 0 ? -signal : -HUGE_VALF);
    }
};

/// Counts the live cells from `first` to `end` that have no signal, and all whose flat field is not above their dark.
struct ToLineIntegrals {
    using Result = Tally<2>;
    Intensities view;
    const std::uint8_t* isDead;
    LawView law;
    float least;  ///< It stands for no signal.
    int first, end;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float signal = to[cell.index] = view.signalAt(cell.index);
        if (isDead[cell.index] != 0) return;
        const double range = view.rangeAt(cell.index);
        tally.add({oneIf(signal <= 0 && cell.index >= first && cell.index < end), oneIf(range <= 0)});
        to[cell.index] = static_cast<float>(law.lineIntegralOf(range, signal > 0 ? signal : least));
    }
};

/// How a dead cell is filled from two others.
struct CellFill {
    int cell, before, after;
    float share;  ///< The weight of the cell after the gap.
    int gapCells;
};

/// It runs over the fills.
struct FillCells {
    const CellFill* fills;
    float* cells;

    PS_HOST_DEVICE void operator()(const Cell& place) const {
        const CellFill fill = fills[place.index];
        cells[fill.cell] = cells[fill.before] + fill.share * (cells[fill.after] - cells[fill.before]);
    }
};

/// The largest size in a gap wider than `mostGapCells`, among the cells from `first` to `end`. It runs over the fills.
struct FindPeakInGaps {
    using Result = Tally<1>;
    const CellFill* fills;
    const float* cells;
    int mostGapCells, first, end;

    PS_HOST_DEVICE void operator()(const Cell& place, Result& tally) const {
        const CellFill fill = fills[place.index];
        if (fill.gapCells > mostGapCells && fill.cell >= first && fill.cell < end)
            tally.raise(std::fabs(cells[fill.cell]));
    }
};

}  // namespace phantomscope::gpu
