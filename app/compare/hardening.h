// Tries whether a beam of many energies explains what the mistakes of geometry do not.
#pragma once

#include <optional>

#include "app/compare/search.h"

namespace phantomscope::app::diagnosis {

/// Fits a tube's voltage and filter beside the geometry that was `found`. Returns nothing unless that leaves far less.
std::optional<Explanation> withHardening(MistakenScan& scan, const Probes& probes, const Explanation& found,
                                         double bound, bool hasSteps);

}  // namespace phantomscope::app::diagnosis
