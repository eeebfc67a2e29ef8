#include "app/compare/cell_faults.h"

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"
#include "app/compare/least_squares.h"
#include "app/compare/residual.h"
#include "app/compare/view_pairs.h"
#include "app/reconstruction/order_statistics.h"

namespace phantomscope::app::diagnosis {
namespace {

/// More bad cells than this share of all are some other fault.
constexpr double mostBadShare = 0.1;
/// An uneven gain accounts for at least this share of the error's power, or twice that if it spares the air.
constexpr double leastGainShare = 0.3;

class CellSurvey {
public:
    CellSurvey(gpu::Workspace& workspace, gpu::Size size, double bound)
        : workspace_(workspace), size_(size), bound_(bound), histories_(workspace.zeros<gpu::CellHistory>(size)) {}

    /// The pair has the other mistakes undone, and no cell left out for being 0.
    void add(const ViewPair& pair) {
        ++views_;
        const auto sizes = workspace_.allocate<float>(size_);
        workspace_.run(size_, gpu::AddToHistories{pair.cells(), histories_.data(), sizes.data()});
        workspace_.run(size_, gpu::AddSpikes{pair.cells(), sizes.data(), bound_, histories_.data()});
    }

    std::shared_ptr<const CellFaults> faults() const {
        const std::optional<std::vector<gpu::BadCell>> bad = badCells();
        if (!bad) return nullptr;
        CellFaults faults = unevenGain();
        std::vector<float>& pattern = faults.offsets.empty() ? faults.extraGains : faults.offsets;
        const double typical = typicalOf(pattern);
        for (const gpu::BadCell& cell : *bad) {
            // Among uneven cells, some stand out from their neighbours by chance.
            if (const float own = faults.offsets.empty() ? cell.extraGain : cell.offset; std::abs(own) < 8 * typical) {
                pattern[cell.index] = own;
            } else {
                faults.bad.push_back(cell.index);
            }
        }
        std::ranges::sort(faults.bad);
        if (faults.bad.empty() && pattern.empty()) return nullptr;
        return std::make_shared<const CellFaults>(std::move(faults));
    }

private:
    static double typicalOf(const std::vector<float>& pattern) {
        return pattern.empty() ? 0 : std::sqrt(dotOf(pattern, pattern) / static_cast<double>(pattern.size()));
    }

    /// Nothing if they are too many.
    std::optional<std::vector<gpu::BadCell>> badCells() const {
        const auto isBad = workspace_.allocate<std::uint8_t>(size_);
        workspace_.run(size_, gpu::MarkBadCells{histories_.data(), views_, isBad.data()});
        const auto [rows, columns] = gpu::Lines::rowsAndColumnsOf(size_);
        for (const gpu::Lines& lines : {columns, rows})
            workspace_.run({lines.count}, gpu::MarkStuckLines{histories_.data(), lines, isBad.data()});
        const auto most = static_cast<int>(mostBadShare * size_.cells());
        const gpu::List<gpu::BadCell> list(workspace_, most);
        workspace_.run(size_, gpu::ListBadCells{histories_.data(), isBad.data(), list.listing()});
        return list.found() > most ? std::nullopt : std::optional(list.entries());
    }

    CellFaults unevenGain() const {
        const auto offsets = workspace_.allocate<float>(size_), gains = workspace_.allocate<float>(size_);
        const auto [total, ofOffsets, ofGains, ourPower, ourChange] =
            workspace_.run(size_, gpu::FitCellGains{histories_.data(), views_, bound_, offsets.data(), gains.data()})
                .sums;
        const bool multiplies = ofGains > ofOffsets;
        if (!(std::max(ofGains, ofOffsets) > (multiplies ? 2 : 1) * leastGainShare * total)) return {};
        const View loaded = multiplies ? gains : offsets;
        std::vector<float> pattern = onHost(loaded);
        // A symmetric phantom makes any error the same in every view, but then it is alike from one cell to the next,
        // or lies at a few edges, and it spares the air. A cell's own gain is uneven, and is everywhere.
        const gpu::SumPattern step{histories_.data(), views_, loaded.data(), multiplies, quantileOf(pattern, 0.5),
                                   typicalOf(pattern)};
        const auto [squares, sizes, alike, count, inAir, airCount] = workspace_.run(size_, step).sums;
        const bool isEverywhere = sizes * sizes > 0.3 * count * squares;
        const bool isUneven = !multiplies && airCount > 0.05 * count
                                  ? inAir > 0.7 * airCount
                                  : alike < 0.4 * squares && ourChange > 0.002 * ourPower;
        const bool matters = squares > 0.01 * bound_ * bound_ * count;
        CellFaults faults;
        if (isEverywhere && isUneven && matters) (multiplies ? faults.extraGains : faults.offsets) = std::move(pattern);
        return faults;
    }

    gpu::Workspace& workspace_;
    gpu::Size size_;
    double bound_;
    int views_ = 0;
    gpu::Array<gpu::CellHistory> histories_;
};

}  // namespace

std::shared_ptr<const CellFaults> cellFaultsIn(MistakenScan& scan, const Mistakes& mistakes, bool noisy,
                                               const ViewSelection& views, ViewSource& source, double bound) {
    if (views.size() < 3) return nullptr;
    const gpu::Detector grid = scan.gridOf(mistakes);
    CellSurvey survey(scan.workspace(), {grid.columns, grid.rows}, bound);
    const auto undone = [&](std::size_t /*view*/, const ViewPair& pair) {
        return withValuesUndone(scan, mistakes, pair);
    };
    forEachPair(scan, mistakes, noisy, views, source, undone,
                [&](std::size_t /*view*/, const ViewPair& pair) { survey.add(pair); });
    return survey.faults();
}

}  // namespace phantomscope::app::diagnosis
