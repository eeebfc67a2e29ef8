#include "app/compare/view_fit.h"

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"

namespace phantomscope::app::diagnosis {

View preparedView(const Mistakes& mistakes, const View& stored) {
    return sifted(stored, {.takesLogarithm = mistakes.has(CauseId::Transmission)});
}

ViewFit fitView(MistakenScan& scan, const Mistakes& mistakes, const SelectedView& view, const View& cells,
                const Parameters& free) {
    const Probes alone{{view}, {cells}};
    Level level(scan, alone, Level::Kind::Exact, judgedSide);
    const Fit fit = level.refine(mistakes, free, 8).fit;
    ViewFit found{{}, level.measure(mistakes, {}).fit.loss, fit.loss};
    for (const Parameter parameter : free) found.added[parameter] = fit.mistakes[parameter] - mistakes[parameter];
    return found;
}

Parameters wobbleParameters(const MistakenScan& scan) {
    using enum Parameter;
    if (scan.scanner().hasOneRow()) return {ShiftColumns, StartDeg};
    return {ShiftColumns, ShiftRows, StartDeg, RollDeg};
}

}  // namespace phantomscope::app::diagnosis
