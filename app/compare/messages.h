// What each mistake's cause says: what is wrong, and what to change.
#pragma once

#include "app/compare/search.h"
#include "app/compare/survey.h"

namespace phantomscope::app::diagnosis {

/// One cause for each mistake, and for each shape that differs, in order. Those in which an alike explanation differs
/// name it.
std::vector<Cause> causesOf(const Explanation& explanation, const MistakenScan& scan);

Cause notFiniteCause(const Gaps& gaps);
Cause unwrittenCause(const Gaps& gaps);
Cause orderCause(ArrayOrder order);

}  // namespace phantomscope::app::diagnosis
