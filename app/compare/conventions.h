// Recognises the conventions of other tools in a set of mistakes, and writes the NumPy that undoes them.
#pragma once

#include "app/compare/compare.h"
#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// `order` is that in which their array was read.
Convention conventionOf(const MistakenScan& scan, const ViewSelection& views, const StackShape& stack,
                        const Mistakes& mistakes, ArrayOrder order);

}  // namespace phantomscope::app::diagnosis
