#include "app/compare/mistakes.h"

#include <algorithm>

namespace phantomscope::app {

std::string_view nameOf(CauseId id) {
    static constexpr std::array<std::string_view, causeCount> names{
        "not-finite",       "unwritten",  "transmission",  "value-scale",  "flip-rows",
        "flip-columns",     "transposed", "reversed-turn", "start-angle",  "end-angle-repeated",
        "detector-shift",   "distances",  "size-scale",    "phantom-axes", "rays-end-at-detector",
        "one-ray-per-cell", "edges-only", "noise",         "unexplained"};
    return names[static_cast<std::size_t>(id)];
}

Mistakes Mistakes::with(CauseId id, int how) const {
    Mistakes changed = *this;
    changed.forms[static_cast<std::size_t>(id)] = how;
    if (how != 0) return changed;
    if (id == CauseId::Transmission) changed.brightness = 1;
    if (id == CauseId::ValueScale) changed.valueScale = 1;
    if (id == CauseId::StartAngle) changed.startDeg = 0;
    if (id == CauseId::DetectorShift) changed.shiftCells = {};
    if (id == CauseId::SizeScale) changed.sizeScale = 1;
    if (id == CauseId::PhantomAxes) changed.axes = gpu::Mat3(1);
    return changed;
}

std::vector<CauseId> Mistakes::ids() const {
    std::vector<CauseId> made;
    for (std::size_t id = 0; id < causeCount; ++id) {
        if (forms[id] != 0) made.push_back(static_cast<CauseId>(id));
    }
    return made;
}

int Mistakes::count() const {
    return static_cast<int>(causeCount - std::ranges::count(forms, 0));
}

}  // namespace phantomscope::app
