// Steps that describe what is left between two views.
#pragma once

#include "gpu/beer_lambert.h"
#include "gpu/views/comparison_steps.h"

namespace phantomscope::gpu {

/// Keeps the square of how much the picture bends in each cell. The result has their sum, and counts the shaded cells.
struct SquareBends {
    using Result = Tally<2>;
    const float* cells;
    float* bends;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const int down = cell.row > 0 && cell.row + 1 < cell.rows ? cell.columns : 0;
        const int across = cell.column > 0 && cell.column + 1 < cell.columns ? 1 : 0;
        const float* at = cells + cell.index;
        const float bend = std::fabs(at[-across] + at[across] - 2 * *at) + std::fabs(at[-down] + at[down] - 2 * *at);
        bends[cell.index] = bend * bend;
        tally.add({bend * bend, oneIf(*at != 0)});
    }
};

enum class Ground : std::uint8_t { Background, Interior, Edge };

struct Grounds {
    const float *ours, *bends;
    float sharp;  ///< An edge bends more than this.

    PS_HOST_DEVICE Ground at(int index) const {
        return bends[index] > sharp ? Ground::Edge : (ours[index] != 0 ? Ground::Interior : Ground::Background);
    }
};

/// The step from every `stride`th cell of the difference to the next, which is left out unless it is on this ground.
struct SampleScatter {
    const float* difference;
    Grounds grounds;
    Ground ground;
    int stride;
    float* steps;

    PS_HOST_DEVICE void operator()(const Cell& sample) const {
        const int index = 1 + sample.index * stride;
        const bool leavesShadow = ground == Ground::Background && grounds.at(index - 1) != ground;
        steps[sample.index] = grounds.at(index) == ground && !leavesShadow
                                  ? std::fabs(difference[index] - difference[index - 1])
                                  : leftOut;
    }
};

/// Its highest is the largest error.
struct SumResidual {
    enum Sum {
        Squares,              ///< One for each ground.
        Cells = Squares + 3,  ///< Likewise.
        Sizes = Cells + 3,
        OurSquares,
        Strays,           ///< The cells outside the bound.
        Faults,           ///< Those that are outside it around them too.
        Unplaced,         ///< The power of what no slight misplacement accounts for.
        Excess,           ///< The sizes above the noise.
        ShadowPerPhoton,  ///< Squares that are scaled for the growth of Poisson noise in matter.
        EdgesPerPhoton,
        WrongEdges,
        SumCount
    };
    using Result = Tally<SumCount>;
    CellPairs pair;
    Grounds grounds;
    LawView law;
    double bound, scatter;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const double ours = pair.ours[cell.index];
        const float size = std::fabs(pair.theirs[cell.index] - pair.ours[cell.index]);
        if (!isFinite(size)) return;
        const double error = size;
        const Ground ground = grounds.at(cell.index);
        auto& sums = tally.sums;
        tally.raise(size);
        sums[Squares + static_cast<int>(ground)] += error * error;
        sums[Cells + static_cast<int>(ground)] += 1;
        sums[Sizes] += error;
        sums[OurSquares] += ours * ours;
        sums[Excess] += std::max(error - 2 * scatter, 0.0);
        if (error > bound) {
            const double beyond = pair.beyondNeighbours(cell);
            const double unplaced = std::max(beyond - 2 * scatter, 0.0);
            sums[Strays] += 1;
            sums[Faults] += oneIf(beyond > bound);
            sums[Unplaced] += unplaced * unplaced;
        }
        if (ground == Ground::Background) return;
        const double perPhoton = error * error * law.transmissionOf(ours);
        sums[ShadowPerPhoton] += perPhoton;
        if (ground != Ground::Edge) return;
        sums[WrongEdges] += oneIf(error > bound / 4);
        sums[EdgesPerPhoton] += perPhoton;
    }
};

/// What a stretch of a row gives the nodes at its two ends.
struct NodeShares {
    double left, right;
};

/// Spreads the difference along each row onto nodes that lie `spacing` cells apart. It runs over the stretches.
struct SpreadAlongRows {
    const float* difference;
    int columns, spacing;
    NodeShares* shares;

    PS_HOST_DEVICE void operator()(const Cell& stretch) const {
        const int first = stretch.column * spacing;
        double sum = 0, moment = 0;
        for (int step = 0; step < std::min(spacing, columns - first); ++step) {
            const float error = difference[stretch.row * columns + first + step];
            if (!isFinite(error)) continue;
            sum += error;
            moment += static_cast<double>(error) * step;
        }
        shares[stretch.index] = {sum - moment / spacing, moment / spacing};
    }
};

/// Spreads those down the columns, and sums the sizes above the noise. It runs over the nodes.
struct SumNodes {
    using Result = Tally<1>;
    const NodeShares* shares;
    Size stretches;
    int spacing;
    double fromNoise;

    PS_HOST_DEVICE void operator()(const Cell& node, Result& tally) const {
        const int middle = node.row * spacing;
        double sum = 0;
        for (int row = std::max(middle - spacing + 1, 0); row < std::min(middle + spacing, stretches.rows); ++row) {
            const double weight = 1 - static_cast<double>(std::abs(row - middle)) / spacing;
            const int after = row * stretches.columns + node.column;
            if (node.column < stretches.columns) sum += weight * shares[after].left;
            if (node.column > 0) sum += weight * shares[after - 1].right;
        }
        tally.add({std::max(std::fabs(sum) - fromNoise, 0.0)});
    }
};

/// The squares of the blocks' sums, and how many of those are too large for noise. It runs over the blocks.
struct SumBlocks {
    using Result = Tally<2>;
    const float* difference;
    Size size, block;
    double bound;

    PS_HOST_DEVICE void operator()(const Cell& place, Result& tally) const {
        const int top = place.row * block.rows, left = place.column * block.columns;
        double sum = 0, squares = 0, count = 0;
        for (int row = top; row < std::min(top + block.rows, size.rows); ++row) {
            for (int column = left; column < std::min(left + block.columns, size.columns); ++column) {
                const float error = difference[row * size.columns + column];
                if (!isFinite(error)) continue;
                sum += error;
                squares += static_cast<double>(error) * error;
                ++count;
            }
        }
        tally.add({sum * sum, oneIf(sum * sum > 22 * squares && std::fabs(sum) > bound * count)});
    }
};

}  // namespace phantomscope::gpu
