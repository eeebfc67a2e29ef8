// What each cause says: what is wrong, and what to change.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/search.h"

namespace phantomscope::app::diagnosis {

/// One cause for each mistake, in order. Those in which an alike explanation differs name it.
std::vector<Cause> causesOf(const Explanation& explanation, const Scene& scene);

/// Cells that are left out.
struct Gaps {
    std::uint64_t cells = 0;
    int views = 0;
    int firstView = 0;  ///< Its number in the scan.

    void add(std::uint64_t count, int view);
};

Cause notFiniteCause(const Gaps& gaps);
Cause unwrittenCause(const Gaps& gaps);
/// `id` is EdgesOnly, Noise or Unexplained. `columns` are those of a view in our layout.
Cause causeOfRest(CauseId id, const Comparison& comparison, const ViewSelection& views, const StackShape& stack,
                  int columns);

}  // namespace phantomscope::app::diagnosis
