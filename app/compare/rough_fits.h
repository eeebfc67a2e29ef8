// The second stage of the search: the first guesses are fitted on thumbnails, and the best of them on larger bins.
#pragma once

#include "app/compare/guesses.h"

namespace phantomscope::app::diagnosis {

/// A few sets of mistakes that extend `given`, with their sizes fitted. The best comes first.
/// `prepared` are the probes as a level takes them.
std::vector<Fit> roughFits(MistakenScan& scan, const Probes& prepared, const Mistakes& given, Breadth breadth);

}  // namespace phantomscope::app::diagnosis
