#pragma once

#include <vector>

#include "app/scene/scene.h"
#include "gpu/geometry.h"

namespace phantomscope::app {

/// Points on the detector, in millimetres rightward and upward of its centre.
using Polyline = std::vector<Pair>;

/// The edge of a shape's shadow, in closed or open pieces. There are none where the source is inside the shape.
std::vector<Polyline> outlineOf(const Shape& shape, const gpu::Pose& pose, const gpu::Detector& detector);

}  // namespace phantomscope::app
