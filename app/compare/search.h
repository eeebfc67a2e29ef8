// Finds the fewest mistakes that explain a few views.
#pragma once

#include "app/compare/fit_level.h"

namespace phantomscope::app::diagnosis {

struct Explanation {
    Mistakes mistakes;
    std::vector<Mistakes> alike;  ///< Others that give the same views.
};

/// `tolerance` is a share of `peak`, which is that of our whole stack.
std::optional<Explanation> search(MistakenScan& scan, const Probes& probes, double tolerance, double peak);

}  // namespace phantomscope::app::diagnosis
