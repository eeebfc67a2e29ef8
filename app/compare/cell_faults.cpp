#include "app/compare/cell_faults.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"
#include "app/compare/least_squares.h"
#include "app/compare/residual.h"
#include "app/compare/view_pairs.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

/// A spike is this many times as far off as the cells to both sides of it, along a row or a column.
constexpr float spikeRatio = 6;
/// More bad cells than this share of all are some other fault.
constexpr double mostBadShare = 0.1;
/// An uneven gain accounts for at least this share of the error's power, or twice that if it spares the air.
constexpr double leastGainShare = 0.3;

/// The error on one side of a cell. It looks up to three cells away, so that a small cluster counts as spikes too.
float errorBeside(const std::vector<float>& errors, std::size_t cell, std::ptrdiff_t step, std::ptrdiff_t room) {
    if (room < 2) return room == 0 ? 0 : errors[cell + step];
    const float second = errors[cell + 2 * step];
    return room == 2 ? second
                     : std::min(std::max(errors[cell + step], second), std::max(second, errors[cell + 3 * step]));
}

/// Whether the cell is 0 only because their shadow ends before it.
bool isBesideShadow(const Image& theirs, int row, int column) {
    const auto isZero = [&](int y, int x) {
        return y >= 0 && y < theirs.rows && x >= 0 && x < theirs.columns &&
               theirs.cells[static_cast<std::size_t>(y) * theirs.columns + x] == 0;
    };
    const auto isOpen = [&](int down, int across) { return isZero(row + 3 * down, column + 3 * across); };
    return isZero(row, column) && (isOpen(0, -1) || isOpen(0, 1)) &&
           (theirs.rows == 1 || isOpen(-1, 0) || isOpen(1, 0));
}

}  // namespace

void CellSurvey::add(const ViewPair& pair) {
    ++views_;
    columns_ = pair.ours.columns;
    const int rows = pair.ours.rows;
    cells_.resize(pair.ours.cells.size());
    errors_.resize(cells_.size());
    const tbb::blocked_range<int> all(0, rows, 1 + 20'000 / columns_);
    tbb::parallel_for(all, [&](const tbb::blocked_range<int>& part) { addErrors(pair, part.begin(), part.end()); });
    tbb::parallel_for(all, [&](const tbb::blocked_range<int>& part) { addSpikes(pair, part.begin(), part.end()); });
}

void CellSurvey::addErrors(const ViewPair& pair, int firstRow, int endRow) {
    for (int cell = firstRow * columns_; cell < endRow * columns_; ++cell) {
        const float ours = pair.ours.cells[cell];
        const float theirs = pair.theirs.cells[cell];
        const float error = theirs - ours;
        errors_[cell] = std::isfinite(error) ? std::abs(error) : 0;
        if (!std::isfinite(error)) continue;
        Sums& sums = cells_[cell];
        ++sums.views;
        sums.errors += error;
        sums.errorSquares += error * error;
        sums.products += error * ours;
        sums.ourSquares += ours * ours;
        sums.ours += ours;
        sums.ourFourths += ours * ours * ours * ours;
        sums.least = std::min(sums.least, theirs);
        sums.most = std::max(sums.most, theirs);
    }
}

void CellSurvey::addSpikes(const ViewPair& pair, int firstRow, int endRow) {
    const std::vector<float>& errors = errors_;
    const int rows = pair.ours.rows;
    for (int row = firstRow, cell = firstRow * columns_; row < endRow; ++row) {
        for (int column = 0; column < columns_; ++column, ++cell) {
            if (errors[cell] <= bound_ || isBesideShadow(pair.theirs, row, column)) continue;
            float around =
                std::max(errorBeside(errors, cell, -1, column), errorBeside(errors, cell, 1, columns_ - 1 - column));
            // A whole row that is off counts only if it is stuck, since the flat end of a shape can be off like that.
            if (const Sums& sums = cells_[cell]; rows > 2 && sums.least == sums.most && pair.ours.cells[cell] != 0) {
                const float above = errorBeside(errors, cell, -columns_, row);
                const float below = errorBeside(errors, cell, columns_, rows - 1 - row);
                const bool isInside = row > 0 && row + 1 < rows && pair.theirs.cells[cell - columns_] != 0 &&
                                      pair.theirs.cells[cell + columns_] != 0;
                if (isInside) around = std::min(around, std::max(above, below));
            }
            // Voxels that shorten the tip of a shadow leave a spike too, but one among the values around it.
            if (errors[cell] > spikeRatio * around && beyondNeighbours(pair, cell) > 0.2 * errors[cell])
                ++cells_[cell].spikes;
        }
    }
}

bool CellSurvey::isBad(const Sums& cell) const {
    // A stuck cell is wrong only while it should hold something else.
    const bool isStuck = cell.least == cell.most && cell.views >= 3;
    return cell.spikes >= std::max(2.0F, (isStuck ? 0.1F : 0.8F) * static_cast<float>(views_));
}

void CellSurvey::completeLines(std::vector<bool>& bad) const {
    const auto complete = [&](std::size_t first, std::size_t stride, std::size_t count) {
        std::size_t found = 0;
        std::size_t shaded = 0;
        for (std::size_t cell = first; cell < first + stride * count; cell += stride) {
            if (cells_[cell].least < cells_[cell].most) return;
            found += bad[cell] ? 1 : 0;
            shaded += cells_[cell].ourSquares > 0 ? 1 : 0;
        }
        if (found < 3 || 3 * found < shaded) return;
        for (std::size_t cell = first; cell < first + stride * count; cell += stride) bad[cell] = true;
    };
    const std::size_t columns = columns_;
    for (std::size_t column = 0; column < columns; ++column) complete(column, columns, cells_.size() / columns);
    for (std::size_t first = 0; first < cells_.size(); first += columns) complete(first, 1, columns);
}

void CellSurvey::findGains(CellFaults& faults) const {
    std::vector<float> offsets(cells_.size());
    std::vector<float> gains(cells_.size());
    double total = 0, ofOffsets = 0, ofGains = 0, ourPower = 0, ourChange = 0;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const Sums& cell = cells_[index];
        if (cell.views < 3 || isBad(cell)) continue;
        total += cell.errorSquares;
        ourPower += cell.ourSquares;
        ourChange += cell.ourSquares - cell.ours * cell.ours / cell.views;
        offsets[index] = cell.errors / cell.views;
        gains[index] = cell.ourSquares > bound_ * bound_ ? cell.products / cell.ourSquares : 0;
        // Noise alone gives each fitted number the power of one view.
        const auto beyondChance = [&](double power, double views) {
            return power - (cell.errorSquares - power) / (views - 1);
        };
        ofOffsets += beyondChance(offsets[index] * cell.errors, cell.views);
        const double shadedViews = gains[index] != 0 ? cell.ourSquares / cell.ourFourths * cell.ourSquares : 0;
        ofGains += shadedViews > 2.5 ? beyondChance(gains[index] * cell.products, shadedViews) : 0;
    }
    const bool multiplies = ofGains > ofOffsets;
    if (!(std::max(ofGains, ofOffsets) > (multiplies ? 2 : 1) * leastGainShare * total)) return;
    const std::vector<float>& pattern = multiplies ? gains : offsets;
    // A symmetric phantom makes any error the same in every view, but then it is alike from one cell to the next,
    // or lies at a few edges, and it spares the air. A cell's own gain is uneven, and is everywhere.
    const double typical = std::sqrt(dotOf(pattern, pattern) / static_cast<double>(pattern.size()));
    const double usual = quantileOf(pattern, 0.5);
    double squares = 0, sizes = 0, alike = 0, count = 0, inAir = 0, airCount = 0;
    for (std::size_t index = 1; index < cells_.size(); ++index) {
        const double weight = multiplies ? std::sqrt(cells_[index].ourSquares / static_cast<float>(views_)) : 1;
        const double own = pattern[index] * weight;
        squares += own * own;
        sizes += std::abs(own);
        alike += own * pattern[index - 1] * weight;
        count += cells_[index].ourSquares > 0 || !multiplies ? 1 : 0;
        inAir += cells_[index].ourSquares == 0 && std::abs(own - usual) > 0.1 * typical ? 1 : 0;
        airCount += cells_[index].ourSquares == 0 ? 1 : 0;
    }
    const bool isEverywhere = sizes * sizes > 0.3 * count * squares;
    const bool isUneven = !multiplies && airCount > 0.05 * count
                              ? inAir > 0.7 * airCount
                              : alike < 0.4 * squares && ourChange > 0.002 * ourPower;
    const bool matters = squares > 0.01 * bound_ * bound_ * count;
    if (isEverywhere && isUneven && matters) (multiplies ? faults.extraGains : faults.offsets) = pattern;
}

std::shared_ptr<const CellFaults> CellSurvey::faults() const {
    if (views_ < 3) return nullptr;
    CellFaults faults;
    std::vector<bool> bad(cells_.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) bad[cell] = isBad(cells_[cell]);
    completeLines(bad);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        if (bad[cell]) faults.bad.push_back(cell);
    }
    if (static_cast<double>(faults.bad.size()) > mostBadShare * static_cast<double>(cells_.size())) return nullptr;
    findGains(faults);
    // Among uneven cells, some stand out from their neighbours by chance.
    if (const std::vector<float>& pattern = faults.offsets.empty() ? faults.extraGains : faults.offsets;
        !pattern.empty()) {
        const double typical = std::sqrt(dotOf(pattern, pattern) / static_cast<double>(pattern.size()));
        std::erase_if(faults.bad, [&](std::size_t index) {
            const Sums& cell = cells_[index];
            const float own = faults.offsets.empty() ? cell.products / cell.ourSquares : cell.errors / cell.views;
            if (!(std::abs(own) < 8 * typical)) return false;
            (faults.offsets.empty() ? faults.extraGains : faults.offsets)[index] = own;
            return true;
        });
    }
    if (faults.bad.empty() && faults.offsets.empty() && faults.extraGains.empty()) return nullptr;
    return std::make_shared<const CellFaults>(std::move(faults));
}

std::shared_ptr<const CellFaults> cellFaultsIn(MistakenScan& scan, const Mistakes& mistakes, bool noisy,
                                               const ViewSelection& views, ViewSource& source, double bound) {
    CellSurvey survey(bound);
    const auto undone = [&](std::size_t /*view*/, ViewPair& pair) {
        pair = withValuesUndone(scan, mistakes, std::move(pair.ours), std::move(pair.theirs.cells));
        return &pair;
    };
    forEachPair(scan, mistakes, noisy, views, source, undone,
                [&](std::size_t /*view*/, const ViewPair* pair) { survey.add(*pair); });
    return survey.faults();
}

}  // namespace phantomscope::app::diagnosis
