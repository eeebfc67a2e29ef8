// Whole views lie in the scan's workspace, so those on a card stay there. Only sums and bins come to the fits.
#pragma once

#include "app/compare/mistakes.h"
#include "gpu/views/workspace.h"

namespace phantomscope::app::diagnosis {

using gpu::View;

/// Our view and theirs, of the same size. Cells of theirs that are left out are NaN.
struct ViewPair {
    View ours, theirs;

    gpu::CellPairs cells() const { return {ours.data(), theirs.data()}; }
};

/// Runs a step on each cell of that view.
template <class Step>
auto runOver(const View& view, const Step& step) {
    return view.workspace().run(view.size(), step);
}

/// A new view of that one's size, which the step fills.
template <class Step>
View madeLike(const View& view, const Step& step) {
    return view.workspace().make(view.size(), step);
}

View sifted(const View& view, const gpu::Sieve& sieve);
/// The view, with `instead` wherever the pattern is left out.
View masked(const View& view, const View& pattern, float instead = gpu::leftOut);
/// Theirs minus ours.
View differenceOf(const ViewPair& pair);
/// The largest size of a finite cell.
float peakOf(const View& view);

/// A stored view with its flips and transposition undone, which gives it that size.
View arranged(const Mistakes& mistakes, const View& stored, gpu::Size size);
/// The reverse.
View asStored(const Mistakes& mistakes, const View& view);

}  // namespace phantomscope::app::diagnosis
