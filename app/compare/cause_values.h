// The numbers that a report gives for each mistake, in the terms of the scene file.
#pragma once

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// As docs/check.md lists them, without digits that mean nothing.
std::vector<double> valueOf(CauseId id, const Mistakes& mistakes, const MistakenScan& scan);
/// One standard deviation of each, from those of the parameters. Empty where nothing was fitted.
std::vector<double> uncertaintyOf(CauseId id, const Mistakes& mistakes, const ParameterValues& uncertainties,
                                  const MistakenScan& scan);

/// The angle that our scan covers.
double arcDegOf(const Trajectory& trajectory);
/// The place in the phantom's list of that solid's shape.
std::size_t shapeOfSolid(const Phantom& phantom, std::size_t solid);
double withDigits(double value, int digits);

}  // namespace phantomscope::app::diagnosis
