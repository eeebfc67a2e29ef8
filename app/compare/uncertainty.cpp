#include "app/compare/uncertainty.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/compare/equivalents.h"

namespace phantomscope::app::diagnosis {
namespace {

/// Whether a mirror of the phantom along one of its axes would gain or lose too little to be named.
bool mayBeMirrored(Level& level, const Judge& judge, const Mistakes& mistakes) {
    const double loss = level.measure(mistakes, {}).fit.loss;
    for (int axis = 0; axis < (level.scan().scanner().hasOneRow() ? 2 : 3); ++axis) {
        Mistakes mirrored = mistakes.with(CauseId::PhantomAxes);
        mirrored.axes[axis] *= -1;
        if (level.measure(mirrored, {}).fit.loss < loss + judge.leastGain()) return true;
    }
    return false;
}

}  // namespace

void estimateErrors(Level& level, const Judge& judge, Explanation& explanation) {
    const MistakenScan& scan = level.scan();
    using enum Parameter;
    const Parameters named = scan.parametersOf(explanation.mistakes);
    Parameters all = named;
    for (const Parameter parameter : {StartDeg, ShiftColumns, RollDeg, LogSize}) {
        const bool applies = parameter != RollDeg || scan.allows(explanation.mistakes, CauseId::DetectorRoll);
        if (applies && std::ranges::find(all, parameter) == all.end()) all.push_back(parameter);
    }
    const Mistakes sizable = loosened(scan, explanation.mistakes, std::array{CauseId::SizeScale});
    const Slopes slopes = level.slopesAt(level.measure(sizable, named), all);
    std::vector<std::size_t> columns(named.size());
    std::iota(columns.begin(), columns.end(), 0);
    const std::vector<double> powers = slopes.equations.distinctPowers(columns);
    // A size is named once it seems to bring the least gain, and it may seem smaller than it is by as much.
    const auto sizeOf = [&](std::size_t column, double power) {
        return slopes.units[column] * std::sqrt(judge.leastGain() / std::max(power, 1e-300));
    };
    for (const std::size_t column : columns)
        explanation.uncertainties[all[column]] = slopes.units[column] * std::sqrt(judge.variance() / powers[column]);
    for (std::size_t column = 0; column < all.size(); ++column)
        explanation.unseen[all[column]] = 2 * sizeOf(column, slopes.equations.powerOf(column));
    explanation.mayBeMirrored = mayBeMirrored(level, judge, explanation.mistakes);
}

}  // namespace phantomscope::app::diagnosis
