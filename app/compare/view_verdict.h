// Whether one view passes.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/grazing.h"
#include "app/compare/views.h"

namespace phantomscope::app::diagnosis {

/// Returns how many cells lie outside `bound` and are excused by rounding, or nothing if any other cell lies outside.
/// `rays` are those from each point of the focal spot, and both views hold the very noise and faults of `exposure`.
/// Cells that are not finite are left out.
std::optional<std::uint64_t> excusedCellsOf(const ViewPair& pair, std::span<const GrazingRays> rays, double bound,
                                            const gpu::Exposure& exposure);

}  // namespace phantomscope::app::diagnosis
