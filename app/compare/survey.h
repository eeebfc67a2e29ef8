// The first pass over a stack, which compares every view as found.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/mistaken_scan.h"
#include "app/compare/view_pairs.h"

namespace phantomscope::app::diagnosis {

/// Cells that are left out.
struct Gaps {
    std::uint64_t cells = 0;
    int views = 0;
    int firstView = 0;  ///< Its number in the scan.

    void add(std::uint64_t count, int view);
};

class Survey {
public:
    /// `tolerance` is a share of our peak. All the arguments must outlive it.
    Survey(MistakenScan& scan, const ViewSelection& views, ViewSource& source, double tolerance,
           const ViewProgress& progress);

    /// It has the peak, the bound and the errors, and no causes yet.
    const Comparison& comparison() const { return result_; }
    const Gaps& notFinite() const { return notFinite_; }
    /// How many cells are outside the bound and excused by rounding, or nothing if any other finite cell is outside.
    std::optional<std::uint64_t> excusedCells() const;

private:
    bool hasOwnNoise() const;
    std::vector<int> showingViews() const;

    MistakenScan& scan_;
    const ViewSelection& views_;
    ViewSource& source_;
    Comparison result_;
    Gaps notFinite_;
    std::vector<double> contrasts_;
};

}  // namespace phantomscope::app::diagnosis
