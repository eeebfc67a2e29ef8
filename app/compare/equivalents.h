// Different sets of mistakes can give the same stack. These functions list them, and say which is likelier.
#pragma once

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// About 1 for each mistake: less for those that people often make, and more for those with several numbers to fit.
double costOf(const MistakenScan& scan, const Mistakes& mistakes);

/// Adds each of these mistakes that is not yet made and that the scanner allows, with a size of 0, for a fit to move.
Mistakes loosened(const MistakenScan& scan, Mistakes mistakes, std::span<const CauseId> ids);
/// The same for every mistake of the scanner and the values that has a size.
Mistakes loosened(const MistakenScan& scan, Mistakes mistakes);

/// The same rays told in other ways: flips in place of a mirrored phantom, quarter turns in the axes or the start,
/// and the other mistakes that change the steps between views.
std::vector<Mistakes> sameRays(const MistakenScan& scan, const Mistakes& mistakes);
/// Other ways to the same magnification, feed or shift. A fit must tell whether they give the same stack.
std::vector<Mistakes> sameSizes(const MistakenScan& scan, const Mistakes& mistakes);
/// The mistakes less one that a symmetric phantom may not show, or less two that may cancel.
std::vector<Mistakes> withFewer(const Mistakes& mistakes);
/// Scanners that no small step leads to: another beam, another curve, or rays that end.
std::vector<Mistakes> otherScanners(const MistakenScan& scan, const Mistakes& mistakes);

/// Whether both see the phantom from the same sides and the same way up, to within that angle.
bool isSameViewing(const MistakenScan& scan, const ViewSelection& views, const Mistakes& a, const Mistakes& b,
                   double withinDeg);

}  // namespace phantomscope::app::diagnosis
