#include "ui/document/gantry.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phantomscope::ui {
namespace {

/// The position at that angle, or in a list at that view, or else at the nearer end of the scan.
app::ScanPosition nearestPosition(const app::Trajectory& trajectory, const app::ScanPosition& wanted) {
    if (trajectory.isList()) {
        return app::positionOfView(trajectory, std::clamp(std::round(wanted.view), 0.0, trajectory.viewCount() - 1.0));
    }
    const double angleDeg = wanted.angleDeg;
    const double view = app::viewAtAngle(trajectory, angleDeg);
    if (app::isHelix(trajectory) && (view < 0 || view >= trajectory.views)) {
        return app::positionOfView(trajectory, view < 0 ? 0 : trajectory.views - 1);
    }
    return app::positionAtAngle(trajectory, angleDeg);
}

}  // namespace

void Gantry::follow(const app::Scanner& scanner, const app::ScanPosition& wanted) {
    scanner_ = &scanner;
    wanted_ = wanted;
    position_ = nearestPosition(scanner.trajectory, wanted);
}

void Gantry::setStops(const app::ViewSelection& stops) {
    stops_ = stops;
    std::ranges::sort(stops_, {}, &app::SelectedView::number);
    if (hasStops()) moveTo(position_);
}

void Gantry::stepStops(int count) {
    const std::ptrdiff_t stops = std::ssize(stops_);
    moveTo(stops_[((stopNear(position_) + count) % stops + stops) % stops].position);
}

std::ptrdiff_t Gantry::stopNear(const app::ScanPosition& position) const {
    const auto distance = [&](const app::SelectedView& stop) { return std::abs(stop.position.view - position.view); };
    return std::ranges::min_element(stops_, {}, distance) - stops_.begin();
}

void Gantry::moveTo(app::ScanPosition position) {
    if (hasStops()) position = stops_[stopNear(position)].position;
    wanted_ = position;
    if (std::exchange(position_, position) != position) Q_EMIT moved();
}

}  // namespace phantomscope::ui
