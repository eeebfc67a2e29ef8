#pragma once

#include <string>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {

/// Why a view whose cells are all 0 is so, and what to do about it, in a sentence or two.
std::string explainBlankView(const Scene& scene, const ScanPosition& position, const gpu::Pose& pose);

}  // namespace phantomscope::app
