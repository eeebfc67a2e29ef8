// The steps that several requests share: to a scene, a stack, a projector and a plan, and from those to a report.
#pragma once

#include <nlohmann/json.hpp>

#include "app/commands/output_files.h"
#include "app/commands/scene_input.h"
#include "app/commands/stack_input.h"
#include "app/scan/projections.h"

namespace phantomscope::app {

using Report = nlohmann::ordered_json;

/// The views of `project` and `stats`. The request is told of anything in the scan that may not be meant.
Projections requestedProjections(const Request& request);

FallbackProjector requestedProjector(const Request& request);

/// The keys of a report that say what did the work.
Report describe(const gpu::Projector& projector);
/// The keys that open a report on projections.
Report describe(const Projections& projections);
/// The report of `presets`.
Report describePresets();
/// Writes the report as JSON on one line.
std::string jsonOf(const Report& report);

}  // namespace phantomscope::app
