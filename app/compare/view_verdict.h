// Whether one view passes.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/grazing.h"

namespace phantomscope::app::diagnosis {

/// Returns how many cells lie outside `bound` and are excused by rounding, or nothing if any other cell lies outside.
/// `noise` is the exposure whose very noise both views hold, or null. Cells that are not finite are left out.
std::optional<std::uint64_t> excusedCellsOf(const ViewPair& pair, const GrazingRays& rays, double bound,
                                            const Exposure* noise);

}  // namespace phantomscope::app::diagnosis
