// Steps that find the cells that their projector never wrote.
#pragma once

#include "gpu/beer_lambert.h"
#include "gpu/views/comparison_steps.h"

namespace phantomscope::gpu {

/// Counts their zeros, and those of them where ours is larger than the bound.
struct CountZeros {
    using Result = Tally<2>;
    CellPairs pair;
    float bound;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const float isZero = pair.theirs[cell.index] == 0 ? 1 : 0;
        const float isDue = std::fabs(pair.ours[cell.index]) > bound ? 1 : 0;
        tally.add({isZero, isZero * isDue});
    }
};

/// Leaves out each run of zeros that ends at a straight cliff. `marked` starts as a copy of the cells.
struct MarkRuns {
    const float* cells;
    Lines lines;
    float peak;
    float* marked;

    PS_HOST_DEVICE void operator()(const Cell& place) const {
        const int line = place.index;
        for (int first = 0, end = 0; first < lines.length; first = ++end) {
            while (end < lines.length && at(line, end) == 0) ++end;
            if (end == first || !(isStraightCliff(line, first, -1) || isStraightCliff(line, end - 1, 1))) continue;
            for (int zero = first; zero < end; ++zero) marked[lines.cellAt(line, zero)] = leftOut;
        }
    }

    PS_HOST_DEVICE float at(int line, int place) const { return cells[lines.cellAt(line, place)]; }

    /// A shadow rises from its edge as a square root, so its first cell has at most 0.71 of the second.
    PS_HOST_DEVICE bool isCliff(int line, int zero, int step) const {
        if (zero + 2 * step < 0 || zero + 2 * step >= lines.length) return false;
        const float first = std::fabs(at(line, zero + step));
        return at(line, zero) == 0 && first > 0.02F * peak && first > 0.75F * std::fabs(at(line, zero + 2 * step));
    }

    PS_HOST_DEVICE bool isStraightCliff(int line, int zero, int step) const {
        return isCliff(line, zero, step) &&
               (isCliff(std::max(line - 1, 0), zero, step) || isCliff(std::min(line + 1, lines.count - 1), zero, step));
    }
};

/// The sum of our squares where such runs of their zeros were left out, and everywhere.
struct SumHidden {
    using Result = Tally<2>;
    CellPairs pair;
    const float* marked;

    PS_HOST_DEVICE void operator()(const Cell& cell, Result& tally) const {
        const double square = static_cast<double>(pair.ours[cell.index]) * pair.ours[cell.index];
        tally.add({oneIf(pair.theirs[cell.index] == 0 && !isFinite(marked[cell.index])) * square, square});
    }
};

/// Joins the cells of each hole into a tree. A cell's parent is one that comes before it, itself at the root, and -1
/// outside the holes. A parent only ever moves toward the root, so many cells may be joined at once.
struct HoleForest {
    volatile int* parents;

    PS_HOST_DEVICE bool holds(int index) const { return parents[index] >= 0; }

    PS_HOST_DEVICE int rootOf(int index) const {
        for (int parent = parents[index]; parent != index; parent = parents[index]) {
            const int next = parents[parent];
            if (next != parent) parents[index] = next;
            index = next;
        }
        return index;
    }

    PS_HOST_DEVICE void join(int one, int other) const {
        while (true) {
            one = rootOf(one);
            other = rootOf(other);
            if (one == other || hang(std::max(one, other), std::min(one, other))) return;
        }
    }

    /// False if another cell has hung that root first.
    PS_HOST_DEVICE bool hang(int root, int parent) const {
#ifdef __CUDA_ARCH__
        return atomicCAS(const_cast<int*>(parents) + root, root, parent) == root;
#else
        parents[root] = parent;
        return true;
#endif
    }
};

/// Makes each zero that should not be one a hole, and marks the rows and the columns that hold anything else.
struct SeedHoles {
    CellPairs pair;
    bool areIntensities;
    int* parents;
    std::uint8_t *writtenRows, *writtenColumns;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const bool isZero = pair.theirs[cell.index] == 0;
        parents[cell.index] = isZero && (areIntensities || pair.ours[cell.index] != 0) ? cell.index : -1;
        if (!isZero) writtenRows[cell.row] = writtenColumns[cell.column] = 1;
    }
};

struct JoinHoles {
    HoleForest forest;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        if (!forest.holds(cell.index)) return;
        if (cell.column > 0 && forest.holds(cell.index - 1)) forest.join(cell.index, cell.index - 1);
        if (cell.row > 0 && forest.holds(cell.index - cell.columns)) forest.join(cell.index, cell.index - cell.columns);
    }
};

/// Gives each root the number of its hole.
struct NumberHoles {
    const int* parents;
    int *numbers, *count;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        if (parents[cell.index] == cell.index) numbers[cell.index] = addShared(*count, 1);
    }
};

/// Cells that touch, and that are zero in their view where they should not be.
struct Hole {
    int cells;
    int inWrittenLines;   ///< Those whose row and column both hold something.
    int shadedInMargins;  ///< Those outside all such lines that should hold something.
    /// Sums over the pairs of a cell in the hole and a written one beside it.
    int rim;
    double dueInside, dueOutside, errorOutside;
    bool isUnwritten;
};

struct NumberedHoles {
    HoleForest forest;
    const int* numbers;
    Hole* holes;

    PS_HOST_DEVICE Hole* at(int index) const {
        return forest.holds(index) ? holes + numbers[forest.rootOf(index)] : nullptr;
    }
};

/// What their cells should hold.
struct Due {
    const float* ours;
    bool areIntensities;
    double gain, offset, brightness;
    double least;  ///< Less than this may rightly be 0.

    PS_HOST_DEVICE double at(int index) const {
        return areIntensities ? brightness * LawView{gain}.transmissionOf(ours[index]) : gain * ours[index] + offset;
    }
};

struct WrittenLines {
    const std::uint8_t* isWritten;
    int first, last;

    PS_HOST_DEVICE bool isInMargin(int line) const { return line < first || line > last; }
};

struct SumHoles {
    const float* theirs;
    Due due;
    WrittenLines rows, columns;
    NumberedHoles holes;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        Hole* hole = holes.at(cell.index);
        if (hole == nullptr) return;
        addShared(hole->cells, 1);
        if (rows.isWritten[cell.row] != 0 && columns.isWritten[cell.column] != 0) addShared(hole->inWrittenLines, 1);
        if ((rows.isInMargin(cell.row) || columns.isInMargin(cell.column)) && std::fabs(due.at(cell.index)) > due.least)
            addShared(hole->shadedInMargins, 1);
        if (cell.column > 0) addRim(*hole, cell.index, cell.index - 1);
        if (cell.column + 1 < cell.columns) addRim(*hole, cell.index, cell.index + 1);
        if (cell.row > 0) addRim(*hole, cell.index, cell.index - cell.columns);
        if (cell.row + 1 < cell.rows) addRim(*hole, cell.index, cell.index + cell.columns);
    }

    PS_HOST_DEVICE void addRim(Hole& hole, int inside, int beside) const {
        if (theirs[beside] == 0 || !isFinite(theirs[beside])) return;
        addShared(hole.rim, 1);
        addShared(hole.dueInside, std::fabs(due.at(inside)));
        addShared(hole.dueOutside, std::fabs(due.at(beside)));
        addShared(hole.errorOutside, std::fabs(theirs[beside] - due.at(beside)));
    }
};

/// Counts the holes that are cut out, the whole shadows that are missing from the margins, and the unwritten cells. It
/// runs over the holes.
struct JudgeHoles {
    using Result = Tally<3>;
    Hole* holes;
    int leastRim;
    double leastDue;

    PS_HOST_DEVICE void operator()(const Cell& place, Result& tally) const {
        Hole& hole = holes[place.index];
        // A block cuts through the picture, and what lies beside it is right. Where a shadow merely ends in another
        // place, it fades toward the hole, or is wrong there.
        const bool isCutOut = hole.cells >= 8 && hole.rim >= leastRim &&
                              hole.dueInside > std::max(0.75 * hole.dueOutside, hole.rim * leastDue) &&
                              hole.errorOutside < 0.2 * hole.dueOutside;
        hole.isUnwritten = isCutOut || hole.inWrittenLines == 0;
        if (hole.isUnwritten)
            tally.add(
                {oneIf(isCutOut), oneIf(hole.rim == 0 && hole.shadedInMargins > 0), static_cast<double>(hole.cells)});
    }
};

struct LeaveOutHoles {
    const float* theirs;
    NumberedHoles holes;
    float* to;

    PS_HOST_DEVICE void operator()(const Cell& cell) const {
        const Hole* hole = holes.at(cell.index);
        to[cell.index] = hole != nullptr && hole->isUnwritten ? leftOut : theirs[cell.index];
    }
};

}  // namespace phantomscope::gpu
