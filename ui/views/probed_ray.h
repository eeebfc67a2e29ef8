// The ray through the middle of the probed cell, and the spectrum along it.
#pragma once

#include "app/shapes/matter.h"
#include "ui/views/view_state.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

app::Ray rayOf(const ViewState& state);
/// Through the shapes that are shown, as they stand in the gantry's view.
app::RaySum sumAlongRayOf(const ViewState& state);

/// The beam before and behind these paths, each with the same area, since little gets through a body.
Plot spectrumPlotOf(const app::XRayBeam& beam, std::span<const app::MaterialPath> paths);

}  // namespace phantomscope::ui
