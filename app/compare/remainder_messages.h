// What a report says of the difference that is left once the mistakes are undone.
#pragma once

#include "app/compare/search.h"

namespace phantomscope::app::diagnosis {

struct Remainder {
    const Comparison& comparison;
    const Explanation& explanation;
    const MistakenScan& scan;
    const ViewSelection& views;
    const StackShape& stack;
    Place place;
    const CompareOptions& options;
};

/// `vouches` adds that the geometry is right, and to within what.
Cause voxelsCause(const Remainder& remainder, bool vouches, bool hasNoise);
Cause noiseCause(const Remainder& remainder, bool vouches);
Cause unexplainedCause(const Remainder& remainder);

}  // namespace phantomscope::app::diagnosis
