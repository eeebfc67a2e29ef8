// The second stage of the search: from loose guesses to sets of at most three mistakes, fitted on binned views.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

struct Candidates {
    std::vector<Fit> sets;  ///< The best fit first.
    Mistakes loosest;       ///< The best with any number of mistakes.
};

/// `given` says whether their cells are intensities, and whether they must be transposed.
Candidates candidatesFor(MistakenScan& scan, const Probes& probes, const Mistakes& given, double tolerance);

}  // namespace phantomscope::app::diagnosis
