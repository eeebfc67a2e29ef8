#pragma once

#include <algorithm>
#include <cmath>

namespace phantomscope::app {

/// The values at the two ends of a picture's scale.
struct GreyWindow {
    double black = 0;
    double white = 1;

    bool operator==(const GreyWindow&) const = default;
};

/// The window runs from the least value to the greatest. A uniform image is given a window that reaches to 0, so that
/// an empty view is black as a line integral and white as a transmission.
inline GreyWindow automaticWindow(double least, double greatest) {
    if (!std::isfinite(least) || !std::isfinite(greatest) || (least == 0 && greatest == 0)) return {};
    if (least == greatest) return {std::min(least, 0.0), std::max(greatest, 0.0)};
    return {least, greatest};
}

}  // namespace phantomscope::app
