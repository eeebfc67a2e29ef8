#pragma once

#include <string_view>

#include "app/io/images/view_source.h"
#include "app/scan/image_stream.h"

namespace phantomscope::app {

/// The places in the stack of the views in `range`, which is as for `selectViews`. A series' views go by the numbers of
/// its files, unless it is known to be a whole scan. Throws InputError.
std::vector<int> placesOf(const StackShape& stack, std::string_view range, bool isWholeScan = false);

gpu::Statistics statisticsOf(ViewSource& source, const std::vector<int>& places, const gpu::CellFilter& filter,
                             const JobControl& control);

}  // namespace phantomscope::app
