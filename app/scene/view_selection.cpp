#include "app/scene/view_selection.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "app/base/errors.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app {
namespace {

/// The numbers between the colons. An empty part has no value.
std::vector<std::optional<int>> partsOf(std::string_view range) {
    std::vector<std::optional<int>> parts;
    for (std::size_t start = 0; start <= range.size();) {
        const std::string_view part = range.substr(start, range.find(':', start) - start);
        int number = 0;
        const auto [end, error] = std::from_chars(part.begin(), part.end(), number);
        if (range.empty() || parts.size() == 3 || (!part.empty() && (error != std::errc() || end != part.end()))) {
            throw InputError(
                "the views {:?} cannot be read; write one view such as 240, a range A:B or A:B:STEP, or a list such as "
                "0,3,5",
                range);
        }
        parts.push_back(part.empty() ? std::nullopt : std::optional(number));
        start += part.size() + 1;
    }
    return parts;
}

ViewSelection viewsInRange(const Trajectory& trajectory, std::string_view range) {
    const auto parts = partsOf(range);
    const std::int64_t step = parts.size() == 3 ? parts[2].value_or(1) : 1;
    if (step == 0) throw InputError("the views {:?} have a step of 0", range);
    const std::int64_t first = parts[0].value_or(step > 0 ? 0 : trajectory.viewCount() - 1);
    const std::int64_t end = parts.size() == 1 ? first + 1 : parts[1].value_or(step > 0 ? trajectory.viewCount() : -1);

    const auto requireInScan = [&](std::int64_t view) {
        if (view >= 0 && view < trajectory.viewCount()) return;
        throw InputError("view {} lies outside the scan, whose views are 0 to {}", view, trajectory.viewCount() - 1);
    };
    requireInScan(first);
    ViewSelection selection;
    for (std::int64_t view = first; step > 0 ? view < end : view > end; view += step) {
        requireInScan(view);
        selection.push_back({static_cast<int>(view), positionOfView(trajectory, static_cast<double>(view))});
    }
    if (selection.empty()) throw InputError("the views {:?} are empty: A:B runs from A to just before B", range);
    return selection;
}

}  // namespace

ViewSelection selectViews(const Trajectory& trajectory, std::string_view ranges) {
    ViewSelection selection;
    std::vector<bool> taken(trajectory.viewCount());
    for (std::size_t start = 0; start <= ranges.size();) {
        const std::string_view range = ranges.substr(start, ranges.find(',', start) - start);
        for (const SelectedView& view : viewsInRange(trajectory, trimmed(range))) {
            if (taken[view.number]) throw InputError("view {} is listed twice; name each view once", view.number);
            taken[view.number] = true;
            selection.push_back(view);
        }
        start += range.size() + 1;
    }
    return selection;
}

ViewSelection selectPosition(const Trajectory& trajectory, const ScanPosition& position) {
    return {{static_cast<int>(std::clamp(std::round(position.view), 0.0, trajectory.viewCount() - 1.0)), position}};
}

ViewSelection selectAngle(const Trajectory& trajectory, double angleDeg) {
    return selectPosition(trajectory, positionAtAngle(trajectory, angleDeg));
}

}  // namespace phantomscope::app
