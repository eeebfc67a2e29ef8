// One of someone's views on a card. It is corrected and examined there, so that it need not cross to the host.
#pragma once

#include "gpu/beer_lambert.h"

#include <memory>
#include <span>
#include <vector>

namespace phantomscope::gpu {

/// The two highest distinct values among some cells.
struct Ceiling {
    float highest = -HUGE_VALF, second = -HUGE_VALF;
    std::uint64_t cells = 0;  ///< That have the highest.

    PS_HOST_DEVICE void add(float value, std::uint64_t count = 1) {
        if (value > highest) {
            second = highest;
            highest = value;
            cells = count;
        } else if (value == highest) {
            cells += count;
        } else if (value > second) {
            second = value;
        }
    }
    PS_HOST_DEVICE void add(const Ceiling& other) {
        add(other.highest, other.cells);
        add(other.second, 0);
    }
};

struct CellSurvey {
    double sum = 0;
    float lowest = HUGE_VALF, leastPositive = HUGE_VALF;
    Ceiling ceiling;
};

/// How a dead cell is filled from two others.
struct CellFill {
    std::size_t cell, before, after;
    float share;  ///< The weight of the cell after the gap.
    int gapCells;
};

/// One thread at a time may use it. Any call may throw GpuError.
class CardView {
public:
    virtual ~CardView() = default;

    /// Each of these arrays holds a whole view, in host memory or on the card.
    virtual void load(const float* cells) = 0;
    virtual void setFields(const float* flat, const float* dark) = 0;
    /// The fills from `secondRound` on may read what those before have filled.
    virtual void setDeadCells(std::span<const CellFill> fills, std::size_t secondRound) = 0;

    virtual void subtractDark() = 0;
    /// Turns such signals into line integrals, with `least` in place of none, and fills the dead cells. Returns how
    /// many live cells from `first` to `end` had no signal, or -1 if a live cell's flat field is not above its dark.
    virtual std::int64_t toLineIntegrals(const BeamLaw& law, float least, std::size_t first, std::size_t end) = 0;

    virtual CellSurvey survey(std::size_t first, std::size_t end) = 0;
    /// Copies just these cells to their places in a view in host memory.
    virtual void pick(std::span<const std::uint32_t> cells, std::span<float> view) = 0;
    /// On the card, where all work on them has ended.
    virtual std::span<const float> cells() = 0;
};

std::unique_ptr<CardView> makeCardView(std::size_t cells, int device);

}  // namespace phantomscope::gpu
