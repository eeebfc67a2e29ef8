#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace phantomscope::app {

/// The value below which this share of the others lies, or 0 if there are none.
template <class Value>
Value quantileOf(std::vector<Value> values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

}  // namespace phantomscope::app
