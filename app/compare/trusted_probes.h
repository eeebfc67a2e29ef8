// Takes out of the probes what would mislead a fit. Cells that are left out become NaN.
#pragma once

#include "app/compare/mistaken_scan.h"
#include "app/compare/probes.h"

namespace phantomscope::app::diagnosis {

/// Leaves out the cells that are bad beside these mistakes, and those far larger than any in most views.
Probes withoutSpikes(MistakenScan& scan, Probes probes, const Mistakes& mistakes, double bound);
/// Leaves out what a rough fit shows to be unwritten, and the few views that fit it far worse than the rest.
Probes trustedProbes(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes, double bound);
/// As a level takes them.
Probes preparedProbes(Probes probes, const Mistakes& mistakes);

/// The mean squared error of each probe, once the mistakes are undone.
std::vector<double> errorPowersOf(MistakenScan& scan, const Probes& probes, const Mistakes& mistakes);

}  // namespace phantomscope::app::diagnosis
