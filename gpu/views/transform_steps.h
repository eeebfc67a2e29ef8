// Steps that make one view from another.
#pragma once

#include "gpu/views/step.h"

#include <algorithm>

namespace phantomscope::gpu {

/// Minus the logarithm. A cell too dark to have one is left out.
PS_HOST_DEVICE_INLINE float attenuationOf(float intensity) {
    return intensity >= FLT_MIN ? -std::log(intensity) : leftOut;
}

/// Flips, transposes or packs a view.
struct Gather {
    const float* origin;
    std::ptrdiff_t columnStep, rowStep;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        to[cell.index] = origin[cell.column * columnStep + cell.row * rowStep];
    }
};

template <class From, class To>
struct Convert {
    const From* from;
    To* to;
    double divisor = 1;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        to[cell.index] = static_cast<To>(from[cell.index] / divisor);
    }
};

struct SetCells {
    float value;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const { to[cell.index] = value; }
};

struct Subtract {
    const float *minuend, *subtrahend;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        to[cell.index] = minuend[cell.index] - subtrahend[cell.index];
    }
};

/// What becomes of a view's values. Those that are not finite are always left out.
struct Sieve {
    bool takesLogarithm = false;
    float mostSize = FLT_MAX;
    bool keepsZeros = true;
};

struct Sift {
    const float* from;
    Sieve sieve;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float value = sieve.takesLogarithm ? attenuationOf(from[cell.index]) : from[cell.index];
        to[cell.index] = std::fabs(value) <= sieve.mostSize && (sieve.keepsZeros || value != 0) ? value : leftOut;
    }
};

/// Puts `instead` where the pattern is not finite.
struct Mask {
    const float* from;  ///< Null stands for 1 in every cell.
    const float* pattern;
    float instead;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float value = from == nullptr ? 1 : from[cell.index];
        to[cell.index] = isFinite(pattern[cell.index]) ? value : instead;
    }
};

/// Turns their values into ours.
struct UndoValues {
    const float *theirs, *ours;
    bool takesLogarithm;
    double offset, perGain;
    const float *offsets, *extraGains;  ///< Of each cell, or null.
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const float stored = takesLogarithm ? attenuationOf(theirs[cell.index]) : theirs[cell.index];
        auto value = static_cast<float>((stored - offset) * perGain);
        if (offsets != nullptr) value -= offsets[cell.index];
        if (extraGains != nullptr) value -= extraGains[cell.index] * ours[cell.index];
        to[cell.index] = value;
    }
};

/// Calls `add(place, share)` for each of `count` places along a line that lies in this one of the `bins`.
template <class Add>
PS_HOST_DEVICE void forEachShare(int bin, int bins, int count, Add add) {
    const double width = static_cast<double>(count) / bins;
    const double from = bin * width;
    const double to = std::min<double>(from + width, count);
    for (auto place = static_cast<int>(from); place < to; ++place)
        add(place, static_cast<float>((std::min(place + 1.0, to) - std::max<double>(place, from)) / width));
}

/// Averages the rows into bands. It runs over the strips of each band.
struct BinRows {
    const float* from;
    Size size;
    Strips strips;
    float* bands;

    PS_HOST_DEVICE void operator()(const Cell& strip) const {
        const std::ptrdiff_t columns = size.columns;
        const int first = strips.first(strip), end = strips.end(strip);
        float* band = bands + strip.row * columns;
        for (int column = first; column < end; ++column) band[column] = 0;
        forEachShare(strip.row, strip.rows, size.rows, [&](int row, float share) {
            for (int column = first; column < end; ++column) band[column] += share * from[row * columns + column];
        });
    }
};

/// Averages such bands into the bins that it runs over.
struct BinColumns {
    const float* bands;
    int columns;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& bin) const {
        float sum = 0;
        forEachShare(bin.column, bin.columns, columns,
                     [&](int column, float share) { sum += share * bands[bin.row * columns + column]; });
        to[bin.index] = sum;
    }
};

}  // namespace phantomscope::gpu
