// Which views of a scan a job works on.
#pragma once

#include <string_view>
#include <vector>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {

struct SelectedView {
    int number;  ///< Names the view's file.
    ScanPosition position;
};

using ViewSelection = std::vector<SelectedView>;

/// Commas part the `ranges`, which must not overlap. Each is "K", or "A:B[:STEP]" as in Python, where ":" is every
/// view. Throws InputError.
ViewSelection selectViews(const Trajectory& trajectory, std::string_view ranges);

/// One view, which may be fractional, numbered as the nearest whole one.
ViewSelection selectPosition(const Trajectory& trajectory, const ScanPosition& position);

/// The one at that angle. Throws InputError.
ViewSelection selectAngle(const Trajectory& trajectory, double angleDeg);

}  // namespace phantomscope::app
