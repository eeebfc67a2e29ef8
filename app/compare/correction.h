// Turns one view of theirs into line integrals in our layout, beside ours with their geometry.
#pragma once

#include <limits>

#include "app/compare/compare.h"
#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// Marks a cell that takes no part in a fit.
inline constexpr float leftOut = std::numeric_limits<float>::quiet_NaN();

struct Undone {
    ViewPair pair;
    std::uint64_t unwritten = 0;  ///< Such cells are NaN in the pair.
};

/// `ours` is the scan's image with these mistakes. A view left at zero counts as unwritten only where ours would
/// exceed `bound`.
Undone undo(const MistakenScan& scan, const Mistakes& mistakes, Image ours, std::vector<float> stored, double bound);

/// The same without leaving out any cell that has a value.
ViewPair withValuesUndone(const MistakenScan& scan, const Mistakes& mistakes, Image ours, std::vector<float> stored);

/// Nothing is undone, but for a transposition that the stack's sides force. `noisy` gives ours the scene's own noise.
ViewPair pairAsFound(MistakenScan& scan, const SelectedView& view, std::vector<float> stored, bool noisy);

/// Minus the logarithm. NaN for a cell too dark to have one.
float attenuationOf(float intensity);

}  // namespace phantomscope::app::diagnosis
