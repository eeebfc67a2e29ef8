#pragma once

#include <functional>

#include "app/shapes/outline.h"

namespace phantomscope::app {

/// Finds the edge of a convex region by asking about points. `pointAt` maps two numbers from 0 to 1 to a box around
/// the region. The edge is broken where the region leaves the box.
std::vector<Polyline> traceEdge(const std::function<Pair(double, double)>& pointAt,
                                const std::function<bool(const Pair&)>& isInside);

}  // namespace phantomscope::app
