// How well the views determine the sizes of the mistakes, and how large a mistake they could hide.
#pragma once

#include "app/compare/judge.h"
#include "app/compare/search.h"

namespace phantomscope::app::diagnosis {

/// Fills in the explanation's `uncertainties` and `unseen`.
void estimateErrors(Level& level, const Judge& judge, Explanation& explanation);

}  // namespace phantomscope::app::diagnosis
