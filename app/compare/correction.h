// Turns one view of theirs into line integrals in our layout, beside ours with their geometry.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

struct Undone {
    ViewPair pair;
    std::uint64_t unwritten = 0;  ///< Such cells are NaN in the pair.
};

/// The pair has the scan's image with these mistakes, and their view as it is stored. A view left at zero counts as
/// unwritten only where ours would exceed `bound`.
Undone undo(const MistakenScan& scan, const Mistakes& mistakes, const ViewPair& asRead, double bound);

/// The same without leaving out any cell that has a value.
ViewPair withValuesUndone(const MistakenScan& scan, const Mistakes& mistakes, const ViewPair& asRead);

/// Nothing is undone, but for a transposition that the stack's sides force. `noisy` gives ours the scene's own noise.
ViewPair pairAsFound(MistakenScan& scan, const SelectedView& view, const View& stored, bool noisy);

}  // namespace phantomscope::app::diagnosis
