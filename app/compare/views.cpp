#include "app/compare/views.h"

namespace phantomscope::app::diagnosis {
namespace {

/// The flips come before the transposition.
View reordered(const View& view, bool flipsRows, bool flipsColumns, bool transposes) {
    if (!flipsRows && !flipsColumns && !transposes) return view;
    const auto [columns, rows] = view.size();
    const int first = (flipsRows ? view.cells() - columns : 0) + (flipsColumns ? columns - 1 : 0);
    const int across = flipsColumns ? -1 : 1, down = flipsRows ? -columns : columns;
    if (!transposes) return madeLike(view, gpu::Gather{view.data() + first, across, down});
    return view.workspace().make({rows, columns}, gpu::Gather{view.data() + first, down, across});
}

}  // namespace

View sifted(const View& view, const gpu::Sieve& sieve) {
    return madeLike(view, gpu::Sift{view.data(), sieve});
}

View masked(const View& view, const View& pattern, float instead) {
    return madeLike(view, gpu::Mask{view.data(), pattern.data(), instead});
}

View differenceOf(const ViewPair& pair) {
    return madeLike(pair.ours, gpu::Subtract{pair.theirs.data(), pair.ours.data()});
}

float peakOf(const View& view) {
    return runOver(view, gpu::SumSquares{view.data()}).highest();
}

View arranged(const Mistakes& mistakes, const View& stored, gpu::Size size) {
    const bool transposes = mistakes.has(CauseId::Transposed);
    const gpu::Size own = transposes ? gpu::Size{size.rows, size.columns} : size;
    return reordered(stored.part(own), mistakes.has(CauseId::FlipRows), mistakes.has(CauseId::FlipColumns), transposes);
}

View asStored(const Mistakes& mistakes, const View& view) {
    const bool transposes = mistakes.has(CauseId::Transposed);
    const bool rows = mistakes.has(CauseId::FlipRows), columns = mistakes.has(CauseId::FlipColumns);
    return reordered(view, transposes ? columns : rows, transposes ? rows : columns, transposes);
}

}  // namespace phantomscope::app::diagnosis
