#pragma once

#include <vector>

#include "app/scene/scene.h"
#include "gpu/geometry.h"

namespace phantomscope::app {

/// Points on the detector, in millimetres rightward and upward of its centre.
using Polyline = std::vector<Pair>;

/// The edge of a solid's shadow. It is one closed line, or open pieces where the solid reaches behind the source,
/// and nothing where the source is inside it.
std::vector<Polyline> outlineOf(const gpu::Solid& solid, const gpu::Pose& pose);

}  // namespace phantomscope::app
