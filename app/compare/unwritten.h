// Finds the cells that their projector never wrote.
#pragma once

#include "app/compare/views.h"

namespace phantomscope::app::diagnosis {

/// Leaves out the blocks of zeros in their view that cut through the picture, and returns how many cells that is. Their
/// view is arranged, and has its own values.
std::uint64_t leaveOutUnwritten(ViewPair& pair, const gpu::Due& due, double bound);

/// Without our view to go by, leaves out each run of zeros that ends at a straight cliff, as an unwritten block does
/// and a shadow does not.
View withoutBlocks(const View& view);

}  // namespace phantomscope::app::diagnosis
