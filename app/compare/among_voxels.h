// Decides between the plain explanation of a stack and one in which their phantom is made of voxels.
#pragma once

#include "app/compare/attempt.h"

namespace phantomscope::app::diagnosis {

/// The attempt's conclusion. If that leaves more than noise, its fits are judged again with the errors of voxels
/// allowed for, and that result is taken if the stack shows their steps, or is known to have them.
Explanation concludeAllowingForVoxels(Attempt& attempt, const Mistakes& given, bool hasSteps);

}  // namespace phantomscope::app::diagnosis
