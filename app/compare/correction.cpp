#include "app/compare/correction.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "gpu/beer_lambert.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Cells that touch, and that are zero in their view where they should not be.
struct Hole {
    std::vector<int> cells;
    /// Sums over the pairs of a cell in the hole and a written one beside it.
    int rim = 0;
    double dueInside = 0, dueOutside = 0, errorOutside = 0;

    /// A block cuts through the picture, and what lies beside it is right. Where a shadow merely ends in another
    /// place, it fades toward the hole, or is wrong there.
    bool isCutOut(int leastRim, double leastDue) const {
        return cells.size() >= 8 && rim >= leastRim && dueInside > std::max(0.75 * dueOutside, rim * leastDue) &&
               errorOutside < 0.2 * dueOutside;
    }
};

using Due = std::function<double(int cell)>;

std::vector<Hole> holesIn(const Image& theirs, std::vector<char> missing, const Due& due) {
    const auto total = static_cast<int>(missing.size());
    std::vector<Hole> holes;
    for (int seed = 0; seed < total; ++seed) {
        if (missing[seed] == 0) continue;
        missing[seed] = 0;
        Hole hole{{seed}};
        for (std::size_t next = 0; next < hole.cells.size(); ++next) {
            const int cell = hole.cells[next];
            const int column = cell % theirs.columns;
            for (const int beside : {column > 0 ? cell - 1 : -1, column + 1 < theirs.columns ? cell + 1 : -1,
                                     cell - theirs.columns, cell + theirs.columns}) {
                if (beside < 0 || beside >= total) continue;
                if (std::exchange(missing[beside], 0) != 0) hole.cells.push_back(beside);
                if (theirs.cells[beside] == 0 || !std::isfinite(theirs.cells[beside])) continue;
                ++hole.rim;
                hole.dueInside += std::abs(due(cell));
                hole.dueOutside += std::abs(due(beside));
                hole.errorOutside += std::abs(theirs.cells[beside] - due(beside));
            }
        }
        holes.push_back(std::move(hole));
    }
    return holes;
}

/// Which rows, or which columns, hold anything but zeros.
struct Lines {
    std::vector<bool> written;
    int first = std::numeric_limits<int>::max();
    int last = -1;

    void mark(int line) {
        written[line] = true;
        first = std::min(first, line);
        last = std::max(last, line);
    }
    bool isInMargin(int line) const { return line < first || line > last; }
};

std::uint64_t leaveOutBlocks(Image& theirs, std::vector<char> missing, const Due& due, double leastDue) {
    std::vector<Hole> holes = holesIn(theirs, std::move(missing), due);
    const int width = theirs.columns;
    Lines rows{std::vector<bool>(theirs.rows)};
    Lines columns{std::vector<bool>(width)};
    for (int row = 0, cell = 0; row < theirs.rows; ++row) {
        for (int column = 0; column < width; ++column) {
            if (theirs.cells[cell++] == 0) continue;
            rows.mark(row);
            columns.mark(column);
        }
    }
    const auto isCutOut = [&](const Hole& hole) { return hole.isCutOut(std::min(theirs.rows, 3), leastDue); };
    const auto isInEmptyLine = [&](int cell) { return !rows.written[cell / width] || !columns.written[cell % width]; };
    const auto isShadowInMargin = [&](const Hole& hole) {
        return hole.rim == 0 && std::ranges::any_of(hole.cells, [&](int cell) {
                   return std::abs(due(cell)) > leastDue &&
                          (rows.isInMargin(cell / width) || columns.isInMargin(cell % width));
               });
    };
    std::erase_if(holes,
                  [&](const Hole& hole) { return !isCutOut(hole) && !std::ranges::all_of(hole.cells, isInEmptyLine); });
    // One whole shadow that is absent may as well be a shape that their phantom lacks.
    if (std::ranges::none_of(holes, isCutOut) && std::ranges::count_if(holes, isShadowInMargin) < 2) return 0;
    std::uint64_t count = 0;
    for (const Hole& hole : holes) {
        for (const int cell : hole.cells) theirs.cells[cell] = leftOut;
        count += hole.cells.size();
    }
    return count;
}

void undoValues(const MistakenScan& scan, const Mistakes& mistakes, Image& theirs) {
    const double perGain = 1 / scan.gainOf(mistakes);
    const double offset = mistakes[Parameter::AddedValue];
    if (mistakes.has(CauseId::Transmission)) std::ranges::transform(theirs.cells, theirs.cells.begin(), attenuationOf);
    if (perGain == 1 && offset == 0) return;
    for (float& cell : theirs.cells) cell = static_cast<float>((cell - offset) * perGain);
}

void evenOut(const CellFaults& faults, const Image& ours, Image& theirs) {
    for (std::size_t cell = 0; cell < faults.offsets.size(); ++cell) theirs.cells[cell] -= faults.offsets[cell];
    for (std::size_t cell = 0; cell < faults.extraGains.size(); ++cell)
        theirs.cells[cell] -= faults.extraGains[cell] * ours.cells[cell];
}

}  // namespace

float attenuationOf(float intensity) {
    return intensity >= std::numeric_limits<float>::min() ? -std::log(intensity) : leftOut;
}

ViewPair pairAsFound(MistakenScan& scan, const SelectedView& view, std::vector<float> stored, bool noisy) {
    Image ours = scan.image(scan.forced(), view, noisy);
    return {std::move(ours), scan.arranged(scan.forced(), std::move(stored))};
}

ViewPair withValuesUndone(const MistakenScan& scan, const Mistakes& mistakes, Image ours, std::vector<float> stored) {
    Image theirs = scan.arranged(mistakes, std::move(stored));
    undoValues(scan, mistakes, theirs);
    return {std::move(ours), std::move(theirs)};
}

Undone undo(const MistakenScan& scan, const Mistakes& mistakes, Image ours, std::vector<float> stored, double bound) {
    Image theirs = scan.arranged(mistakes, std::move(stored));
    const bool intensities = mistakes.has(CauseId::Transmission);
    const double gain = scan.gainOf(mistakes);
    const double offset = mistakes[Parameter::AddedValue];
    const double brightness = mistakes.brightness();
    const Due due = [&](int cell) {
        return intensities ? brightness * gpu::LawView{gain}.transmissionOf(ours.cells[cell])
                           : gain * ours.cells[cell] + offset;
    };
    if (mistakes.cells) {
        for (const std::size_t cell : mistakes.cells->bad) theirs.cells[cell] = leftOut;
    }

    const std::size_t total = theirs.cells.size();
    int zeros = 0;
    int misses = 0;
    const float* theirCells = theirs.cells.data();
    const float* ourCells = ours.cells.data();
    const auto least = static_cast<float>(bound);
    for (std::size_t cell = 0; cell < total; ++cell) {
        const int isZero = theirCells[cell] == 0 ? 1 : 0;
        zeros += isZero;
        misses += isZero * (std::abs(ourCells[cell]) > least ? 1 : 0);
    }
    const bool mayLack = intensities ? zeros > 0 : misses > 0;
    std::vector<char> missing(mayLack ? total : 0);
    for (std::size_t cell = 0; cell < missing.size(); ++cell)
        missing[cell] = theirCells[cell] == 0 && (intensities || ourCells[cell] != 0) ? 1 : 0;
    const bool isBlank = std::cmp_equal(zeros, total);
    std::uint64_t unwritten = 0;
    if (mayLack) {
        // Behind much matter, a count of zero is a true one.
        const double leastDue = intensities ? 0.01 * brightness : std::abs(gain) * bound;
        unwritten = isBlank ? total : leaveOutBlocks(theirs, std::move(missing), due, leastDue);
        if (isBlank) std::ranges::fill(theirs.cells, leftOut);
    }

    undoValues(scan, mistakes, theirs);
    if (mistakes.cells) evenOut(*mistakes.cells, ours, theirs);
    return {{std::move(ours), std::move(theirs)}, unwritten};
}

}  // namespace phantomscope::app::diagnosis
