#include "app/reconstruction/dead_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "app/base/errors.h"
#include "gpu/views/workspace.h"

namespace phantomscope::app {
namespace {

/// Transmissions: of a line that may be dead, and of a cell that is surely lit.
constexpr float unlitTransmission = 0.02F;
constexpr float litTransmission = 0.25F;

using gpu::Lines;

std::array<Lines, 2> rowsAndColumnsOf(std::size_t cells, int columns) {
    return Lines::rowsAndColumnsOf({columns, static_cast<int>(cells) / columns});
}

/// Calls `visit(line, first, end)` for each run of marked cells that leaves some of its line unmarked.
template <class IsMarked, class Visit>
void forEachRun(const Lines& lines, IsMarked isMarked, Visit visit) {
    for (int line = 0; line < lines.count; ++line) {
        for (int first = 0; first < lines.length; ++first) {
            int end = first;
            while (end < lines.length && isMarked(lines.cellAt(line, end))) ++end;
            if (end > first && end - first < lines.length) visit(line, first, end);
            first = end;
        }
    }
}

/// The way to fill each dead cell that has a live one in its row or its column.
std::map<int, gpu::CellFill> fillsFromLiveCells(const std::vector<bool>& isDead, int columns) {
    std::map<int, gpu::CellFill> fills;
    for (const Lines& lines : rowsAndColumnsOf(isDead.size(), columns)) {
        const auto bridge = [&](int line, int first, int end) {
            const int before = lines.cellAt(line, first > 0 ? first - 1 : end);
            const int after = lines.cellAt(line, end < lines.length ? end : first - 1);
            for (int place = first; place < end; ++place) {
                const float share = static_cast<float>(place - first + 1) / static_cast<float>(end - first + 1);
                const gpu::CellFill fill{lines.cellAt(line, place), before, after, share, end - first};
                gpu::CellFill& best = fills.try_emplace(fill.cell, fill).first->second;
                if (fill.gapCells < best.gapCells) best = fill;
            }
        };
        forEachRun(
            lines, [&](std::size_t cell) { return isDead[cell]; }, bridge);
    }
    return fills;
}

/// Marks the unlit lines at one border, if they are few and the next ones are lit.
void markUnlitBorder(std::span<const float> brightest, const Lines& lines, bool fromEnd, std::vector<bool>& isDead) {
    const auto lineAt = [&](int depth) { return fromEnd ? lines.count - 1 - depth : depth; };
    const auto brightestAt = [&](int depth) {
        float most = 0;
        for (int place = 0; place < lines.length; ++place)
            most = std::max(most, brightest[lines.cellAt(lineAt(depth), place)]);
        return most;
    };
    int unlit = 0;
    while (unlit < lines.count / 4 && brightestAt(unlit) <= unlitTransmission) ++unlit;
    if (brightestAt(unlit) < litTransmission) return;
    for (int depth = 0; depth < unlit; ++depth) {
        for (int place = 0; place < lines.length; ++place) isDead[lines.cellAt(lineAt(depth), place)] = true;
    }
}

}  // namespace

DeadCells::DeadCells(std::vector<bool> isDead, int columns, gpu::Workspace& workspace) {
    if (std::ranges::find(isDead, false) == isDead.end())
        throw InputError("the flat field is nowhere brighter than the dark field; check {} and {}", Option::Flat,
                         Option::Dark);
    marks_ = workspace.copyOf(std::vector<std::uint8_t>(isDead.begin(), isDead.end()));
    // Where a dead row crosses a dead column, the second round fills from what the first has filled.
    std::vector<gpu::CellFill> fills;
    for (int round = 0; round < 2; ++round) {
        secondRound_ = static_cast<int>(fills.size());
        for (const auto& [cell, fill] : fillsFromLiveCells(isDead, columns)) {
            fills.push_back(fill);
            isDead[cell] = false;
        }
    }
    fills_ = workspace.copyOf(fills);
}

void DeadCells::fill(const gpu::Array<float>& cells) const {
    cells.workspace().run({secondRound_}, gpu::FillCells{fills_.data(), cells.data()});
    cells.workspace().run({count() - secondRound_}, gpu::FillCells{fills_.data() + secondRound_, cells.data()});
}

float DeadCells::largestInWideGaps(const gpu::View& cells, int first, int end) const {
    const gpu::FindPeakInGaps step{fills_.data(), cells.data(), mostGapCells, first, end};
    return std::max(cells.workspace().run(fills_.size(), step).highest(), 0.0F);
}

void markUnlitCells(std::span<const float> brightest, int columns, std::vector<bool>& isDead) {
    for (const Lines& lines : rowsAndColumnsOf(brightest.size(), columns)) {
        for (const bool fromEnd : {false, true}) markUnlitBorder(brightest, lines, fromEnd, isDead);
        // Inside the picture only a cell with no signal at all is dead, since a dense object is dark too.
        const auto markGap = [&](int line, int first, int end) {
            const auto isLit = [&](int place) {
                return place < 0 || place >= lines.length || brightest[lines.cellAt(line, place)] > unlitTransmission;
            };
            if (end - first > DeadCells::mostGapCells || !isLit(first - 1) || !isLit(end)) return;
            for (int place = first; place < end; ++place) isDead[lines.cellAt(line, place)] = true;
        };
        forEachRun(
            lines, [&](std::size_t cell) { return brightest[cell] <= 0; }, markGap);
    }
    // Where two dead lines cross, the cell has no lit neighbour. It is dead with the rest of its line.
    for (const Lines& lines : rowsAndColumnsOf(brightest.size(), columns)) {
        for (int line = 0; line < lines.count; ++line) {
            int dead = 0;
            for (int place = 0; place < lines.length; ++place) dead += isDead[lines.cellAt(line, place)] ? 1 : 0;
            for (int place = 0; place < lines.length && 2 * dead > lines.length; ++place) {
                if (const std::size_t cell = lines.cellAt(line, place); brightest[cell] <= 0) isDead[cell] = true;
            }
        }
    }
}

}  // namespace phantomscope::app
