#include "app/reconstruction/angular_coverage.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <map>
#include <numbers>
#include <numeric>

namespace phantomscope::app {
namespace {

constexpr double turn = 2 * std::numbers::pi;
/// A scan's one outstanding gap is a hole from this size on. A smaller one spares the scan uneven weights.
constexpr double leastSoleHoleDeg = 5;
/// Several gaps are holes from this size on.
constexpr double leastHoleDeg = 10;
/// Views this close together are repeats of one view.
constexpr double mostRepeatSpreadDeg = 2;
/// Angles are told apart to a millionth of a degree.
constexpr std::int64_t ticksInTurn = 360'000'000;

/// Whether the scan is a few even views, each of which is repeated at nearly the same angle.
bool isEvenWithRepeats(const std::vector<double>& gaps, const std::vector<bool>& isHole) {
    std::vector<double> holes;
    for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
        if (isHole[gap]) holes.push_back(gaps[gap]);
    }
    if (holes.size() < 3) return false;
    const double spread = (turn - std::reduce(holes.begin(), holes.end())) / static_cast<double>(holes.size());
    return spread < glm::radians(mostRepeatSpreadDeg) && std::ranges::max(holes) < 1.5 * std::ranges::min(holes);
}

std::vector<bool> holesAmong(const std::vector<double>& gaps, const std::vector<double>& ascending, double step) {
    const double widest = ascending.back();
    const bool standsOut =
        gaps.size() > 1 && widest > 1.5 * ascending[gaps.size() - 2] && widest > glm::radians(leastSoleHoleDeg);
    // Angles that are drawn at random have gaps of every size, and their widest is about eight times the median.
    const double scatter = ascending[(gaps.size() - 1) * 3 / 4] - step;
    const double widestUsual = std::max(glm::radians(leastHoleDeg), 3 * step + 8 * std::min(scatter, step));
    std::vector<bool> isHole;
    isHole.reserve(gaps.size());
    for (const double gap : gaps) isHole.push_back((standsOut && gap == widest) || gap > widestUsual);
    if (isEvenWithRepeats(gaps, isHole)) isHole.assign(gaps.size(), false);
    return isHole;
}

}  // namespace

double AngularCoverage::Arc::placeOf(double angle) const {
    return angle - start - turn * std::floor((angle - start) / turn);
}

AngularCoverage::AngularCoverage(const ViewSelection& views) {
    views_.reserve(views.size());
    std::map<std::int64_t, std::vector<View*>> byTick;
    for (const SelectedView& view : views) {
        const double turns = view.position.angleDeg / 360 - std::floor(view.position.angleDeg / 360);
        views_.push_back({glm::radians(view.position.angleDeg - 360 * std::floor(view.position.angleDeg / 360))});
        byTick[std::llround(turns * ticksInTurn) % ticksInTurn].push_back(&views_.back());
    }
    const std::vector<std::pair<std::int64_t, std::vector<View*>>> stops(byTick.begin(), byTick.end());
    const std::size_t count = stops.size();
    std::vector<double> gaps;  // The gap before each stop.
    for (std::size_t stop = 0; stop < count; ++stop) {
        const std::int64_t before = stop == 0 ? stops.back().first - ticksInTurn : stops[stop - 1].first;
        gaps.push_back(turn * static_cast<double>(stops[stop].first - before) / ticksInTurn);
    }
    std::vector<double> ascending = gaps;
    std::ranges::sort(ascending);
    step_ = ascending[(count - 1) / 2];
    const std::vector<bool> isHole = holesAmong(gaps, ascending, step_);

    // Starting behind a hole keeps each sweep in one piece. A view beside a hole reaches as far into it as it does
    // to its other side.
    const std::size_t start = std::ranges::find(isHole, true) - isHole.begin();
    for (std::size_t place = 0; place < count; ++place) {
        const std::size_t stop = (start + place) % count;
        const std::size_t next = (stop + 1) % count;
        const double before = !isHole[stop] ? gaps[stop] : !isHole[next] ? gaps[next] : step_;
        const double after = isHole[next] ? before : gaps[next];
        const std::vector<View*>& repeats = stops[stop].second;
        for (View* view : repeats) view->share = (before + after) / 2 / static_cast<double>(repeats.size());
        if (isHole[stop]) sweeps_.push_back({repeats.front()->angle - before / 2, 0});
        if (!sweeps_.empty()) sweeps_.back().length += (before + after) / 2;
    }
}

bool AngularCoverage::hasOneDirection() const {
    return std::ranges::all_of(views_, [&](const View& view) {
        return std::abs(std::remainder(view.angle - views_.front().angle, turn / 2)) < glm::radians(0.01);
    });
}

double AngularCoverage::missingWedge(double halfFan) const {
    std::vector<Arc> holes;
    for (std::size_t sweep = 0; sweep < sweeps_.size(); ++sweep) {
        Arc hole{sweeps_[sweep].start + sweeps_[sweep].length, 0};
        hole.length = hole.placeOf(sweeps_[(sweep + 1) % sweeps_.size()].start);
        holes.push_back(hole);
    }
    // A line that leaves the source at β, γ from the central ray, is measured again at β + π + 2γ.
    double widest = 0;
    for (const Arc& first : holes) {
        for (const Arc& second : holes) {
            const double apart = first.start - second.start + (first.length - second.length + turn) / 2;
            const double nearest = std::max(std::abs(std::remainder(apart, turn)) - 2 * halfFan, 0.0);
            const double overlap = (first.length + second.length) / 2 - nearest;
            widest = std::max(widest, std::min({overlap, first.length, second.length}));
        }
    }
    return widest > std::max(step_ / 2, glm::radians(0.05)) ? std::min(widest, turn / 2) : 0;
}

}  // namespace phantomscope::app
