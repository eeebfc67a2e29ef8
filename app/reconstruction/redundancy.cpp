#include "app/reconstruction/redundancy.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phantomscope::app {
namespace {

using std::numbers::pi;

/// The angle over which a sweep fades in and out, if there are several.
constexpr double fadeAngle = pi / 9;

/// A smooth step from 0 to 1, as its argument goes from 0 to 1. A rising step and a falling one sum to 1.
double rise(double share) {
    return share >= 1 ? 1 : share <= 0 ? 0 : std::pow(std::sin(pi / 2 * share), 2);
}

/// The scan's whole excess over half a turn takes the place of the fan angle.
double parkerWeight(double travelled, double fan, double arc) {
    const double atStart = arc - pi - 2 * fan;
    const double atEnd = arc - pi + 2 * fan;
    if (travelled < atStart) return rise(travelled / atStart);
    return arc - travelled < atEnd ? rise((arc - travelled) / atEnd) : 1;
}

/// 1 well inside a sweep, and 0 in a hole.
double presenceAt(double angle, const std::vector<AngularCoverage::Arc>& sweeps) {
    for (const AngularCoverage::Arc& sweep : sweeps) {
        const double place = sweep.placeOf(angle);
        if (place < sweep.length) return rise(place / fadeAngle) * rise((sweep.length - place) / fadeAngle);
    }
    return 0;
}

}  // namespace

Redundancy::Redundancy(const ViewSelection& views, const BeamLayout& layout) : coverage_(views) {
    const gpu::AxisPlane& plane = layout.setup.plane;
    const double bothSidesMm = layout.bothSidesMm();
    const double excessMm = layout.leftMm + layout.rightMm;
    // The near side hands over to the far one smoothly, since the filter would turn a step into a ring.
    const double handOverMm = std::clamp(std::abs(excessMm), bothSidesMm / 8, bothSidesMm);
    for (int column = 0; column < plane.columns; ++column) {
        const double placeMm = layout.placeOf(column);
        const double lead = layout.isCentered() ? 0 : rise((std::abs(placeMm) - bothSidesMm) / handOverMm + 1);
        columns_.push_back({-std::atan(placeMm * plane.nearness),
                            layout.isMeasured(column) ? (1 + std::copysign(lead, placeMm * excessMm)) / 2 : -1});
    }
}

double Redundancy::claimOfView(double angle, double fan) const {
    const std::vector<AngularCoverage::Arc>& sweeps = coverage_.sweeps();
    if (sweeps.empty()) return 0.5;
    if (sweeps.size() == 1) return parkerWeight(sweeps[0].placeOf(angle), fan, sweeps[0].length);
    const double own = presenceAt(angle, sweeps);
    const double opposite = presenceAt(angle + pi + 2 * fan, sweeps);
    return opposite > 0 ? own / (own + opposite) : 1;
}

std::vector<float> Redundancy::measuredColumns(std::size_t count) const {
    std::vector<float> weights(count * columns_.size());
    for (std::size_t place = 0; place < weights.size(); ++place)
        weights[place] = columns_[place % columns_.size()].claim < 0 ? 0 : 1;
    return weights;
}

std::vector<float> Redundancy::weightsOf(std::size_t first, std::size_t count) const {
    std::vector<float> weights;
    weights.reserve(count * columns_.size());
    for (const AngularCoverage::View& view : std::span(coverage_.views()).subspan(first, count)) {
        for (const Column& column : columns_) {
            const double inScan = claimOfView(view.angle, column.fan);
            const double own = inScan * column.claim;
            const double both = own + (1 - inScan) * (1 - column.claim);
            const double weight = column.claim < 0 ? 0 : both > 0 ? own / both : 1;
            weights.push_back(static_cast<float>(weight * view.share));
        }
    }
    return weights;
}

}  // namespace phantomscope::app
