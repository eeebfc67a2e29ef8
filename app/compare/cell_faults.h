// Finds what is wrong with the same cells in every view: dead or hot cells, and an uneven gain.
#pragma once

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// The faults that a survey of these views finds once the mistakes are undone, or null. It takes three views to
/// tell. `bound` is the tolerance in our units.
std::shared_ptr<const CellFaults> cellFaultsIn(MistakenScan& scan, const Mistakes& mistakes, bool noisy,
                                               const ViewSelection& views, ViewSource& source, double bound);

}  // namespace phantomscope::app::diagnosis
