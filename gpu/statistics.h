// The reduction behind `stats` and the grey window, written once for the CPU and for CUDA.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// In cell indices.
struct Circle {
    double column = 0;
    double row = 0;
    double radius = 0;
};

/// A cell is counted when it strictly meets every condition that is given.
struct CellFilter {
    std::optional<double> below;
    std::optional<double> above;
    std::optional<Circle> circle;
    /// No condition: it keeps the cells at or above it out of `max`.
    std::optional<double> ceiling;
};

/// `min`, `max` and `sum` are over the finite cells, whatever the filter's conditions.
struct Statistics {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();
    double sum = 0;
    std::uint64_t cells = 0;
    std::uint64_t notFinite = 0;
    std::uint64_t count = 0;

    constexpr std::uint64_t finite() const { return cells - notFinite; }
    constexpr double mean() const { return sum / static_cast<double>(finite()); }
};

PS_HOST_DEVICE_INLINE Statistics merged(const Statistics& a, const Statistics& b) {
    return {a.min < b.min ? a.min : b.min,
            a.max > b.max ? a.max : b.max,
            a.sum + b.sum,
            a.cells + b.cells,
            a.notFinite + b.notFinite,
            a.count + b.count};
}

/// Thresholds are rounded to the cells' own type, as NumPy rounds a scalar that it compares with an array.
template <class Value>
PS_HOST_DEVICE_INLINE Statistics statisticsOfCell(Value value, int column, int row, const CellFilter& filter) {
    bool counted = true;
    if (filter.below) counted = counted && value < static_cast<Value>(*filter.below);
    if (filter.above) counted = counted && value > static_cast<Value>(*filter.above);
    if (filter.circle) {
        const Circle& circle = *filter.circle;
        const double across = column - circle.column;
        const double down = row - circle.row;
        counted = counted && across * across + down * down < circle.radius * circle.radius;
    }
    Statistics result{.cells = 1, .count = counted ? 1U : 0U};
    if (std::isfinite(value)) {
        result.min = result.sum = value;
        if (!filter.ceiling || value < static_cast<Value>(*filter.ceiling)) result.max = value;
    } else {
        result.notFinite = 1;
    }
    return result;
}

}  // namespace phantomscope::gpu
