// Fits the scanner to one view at a time.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

/// The bins along a side of the level on which mistakes are judged.
inline constexpr double judgedSide = 120;

/// A view as a level takes it: with any logarithm taken, and NaN in the cells that are not finite.
View preparedView(const Mistakes& mistakes, const View& stored);

struct ViewFit {
    ParameterValues added;  ///< To the sizes of the mistakes.
    double lossBefore = 0, loss = 0;
};

/// Moves the `free` parameters for that view alone, whose cells are prepared.
ViewFit fitView(MistakenScan& scan, const Mistakes& mistakes, const SelectedView& view, const View& cells,
                const Parameters& free);

/// What may differ from view to view in a scanner that wobbles.
Parameters wobbleParameters(const MistakenScan& scan);

}  // namespace phantomscope::app::diagnosis
