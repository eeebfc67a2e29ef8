#pragma once

#include <span>
#include <string_view>

#include "app/reconstruction/scan_plan.h"

namespace phantomscope::app {

/// The object of a simulated scan, exactly, from its solids. `names` has one for each solid, or none.
ScannedObject objectOf(const gpu::Model& model, std::span<const std::string_view> names, const ScanPlan& plan);

}  // namespace phantomscope::app
