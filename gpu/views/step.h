// A step is the work on one cell of a view, written once for the CPU and for CUDA. A `Workspace` runs it on all.
#pragma once

#include "gpu/geometry.h"

#include <array>
#include <cfloat>
#include <cstring>
#include <limits>

namespace phantomscope::gpu {

struct Size {
    int columns = 0, rows = 1;

    PS_HOST_DEVICE int cells() const { return columns * rows; }
};

/// The place that a step works on, in the size that it is run over.
struct Cell {
    int column, row;
    int index;  ///< Counted row by row.
    int columns, rows;
};

/// Marks a cell that takes no part.
inline constexpr float leftOut = std::numeric_limits<float>::quiet_NaN();

/// Sums and maxima over the cells. The maxima are kept as whole numbers, of which a compiler makes vectors.
template <int SumCount, int MaximumCount = 1>
struct Tally {
    std::array<double, SumCount> sums{};
    std::array<std::int32_t, MaximumCount> ranks{};

    PS_HOST_DEVICE Tally() {
        for (std::int32_t& rank : ranks) rank = rankOf(-HUGE_VALF);
    }

    PS_HOST_DEVICE void add(const std::array<double, SumCount>& terms) {
        for (int which = 0; which < SumCount; ++which) sums[which] += terms[which];
    }
    PS_HOST_DEVICE void raiseRank(std::int32_t rank, int which = 0) {
        ranks[which] = rank > ranks[which] ? rank : ranks[which];
    }
    PS_HOST_DEVICE void raise(float value, int which = 0) { raiseRank(rankOf(value), which); }
    PS_HOST_DEVICE void merge(const Tally& other) {
        add(other.sums);
        for (int which = 0; which < MaximumCount; ++which) raiseRank(other.ranks[which], which);
    }

    /// Minus infinity if it was never raised.
    float highest(int which = 0) const {
        const std::int32_t bits = inOrder(ranks[which]);
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }

private:
    /// The bits of a negative float fall as it rises.
    PS_HOST_DEVICE static std::int32_t inOrder(std::int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }
    PS_HOST_DEVICE static std::int32_t rankOf(float value) {
        std::int32_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        return inOrder(bits);
    }
};

/// A step that is called with a cell and a `Result` to add to. Any other is called with the cell alone.
template <class Step>
concept Tallying = requires {
    typename Step::Result;
};

PS_HOST_DEVICE_INLINE double oneIf(bool condition) {
    return condition ? 1.0F : 0.0F;
}

PS_HOST_DEVICE_INLINE bool isFinite(float value) {
    return std::fabs(value) <= FLT_MAX;
}

/// Adds to a value that other cells add to as well, and returns what it was. The CPU takes them one after another.
template <class Value>
PS_HOST_DEVICE Value addShared(Value& total, Value term) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&total, term);
#else
    total += term;
    return total - term;
#endif
}

/// The rows of a view, or its columns, for a step that takes a whole line. Run it over their `count`.
struct Lines {
    int count, length;
    int lineStep, cellStep;

    static std::array<Lines, 2> rowsAndColumnsOf(Size size) {
        return {Lines{size.rows, size.columns, size.columns, 1}, Lines{size.columns, size.rows, 1, size.columns}};
    }
    PS_HOST_DEVICE int cellAt(int line, int place) const { return line * lineStep + place * cellStep; }
};

/// The columns in groups, for a step that runs down them. Run it over their `count`.
struct Strips {
    int count, width;

    PS_HOST_DEVICE int first(const Cell& strip) const { return strip.column * width; }
    PS_HOST_DEVICE int end(const Cell& strip) const { return (strip.column + 1) * width; }
};

/// Where a step lists the few cells that it finds, in any order.
template <class Entry>
struct Listing {
    Entry* entries;
    int capacity;
    int* count;  ///< It goes on counting when the list is full.

    /// Null once the list is full.
    PS_HOST_DEVICE Entry* next() const {
        const int place = addShared(*count, 1);
        return place < capacity ? entries + place : nullptr;
    }
};

}  // namespace phantomscope::gpu
