#include "app/compare/view_fit.h"

#include <algorithm>
#include <cmath>

#include "app/compare/correction.h"

namespace phantomscope::app::diagnosis {

std::vector<float> preparedView(const Mistakes& mistakes, std::vector<float> stored) {
    if (mistakes.has(CauseId::Transmission)) std::ranges::transform(stored, stored.begin(), attenuationOf);
    std::ranges::replace_if(
        stored, [](float cell) { return !std::isfinite(cell); }, leftOut);
    return stored;
}

ViewFit fitView(MistakenScan& scan, const Mistakes& mistakes, const SelectedView& view, std::vector<float> cells,
                const Parameters& free) {
    Probes alone{{view}};
    alone.cells.push_back(std::move(cells));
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
