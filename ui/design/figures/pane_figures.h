// The figure of each pane. It shows the part that the pane shows, in the pane's grey window.
#pragma once

#include "ui/design/slices/slice_state.h"
#include "ui/design/space/space_view.h"
#include "ui/views/figure.h"
#include "ui/views/profile_plot.h"

namespace phantomscope::ui {

/// The metadata of the view on the screen.
std::string metadataOfView(const ViewState& state);

/// The visible cells of the detector. `values` gives them row by row, and may throw InputError.
Panel panelOfCells(const DetectorFrame& state, const QString& title, const ColourScale& scale,
                   const std::function<std::vector<float>(const gpu::CellBox&)>& values);

Figure figureOfDetector(const ViewState& state);
Figure figureOfProfile(const ViewState& state, const ProfilePlot& plot);
Figure figureOfSpace(const ViewState& state, const SpaceView& view);
/// Side by side, across each of these axes.
Figure figureOfSlices(const SliceState& state, const std::vector<int>& normals);

}  // namespace phantomscope::ui
