#pragma once

#include "ui/views/view_state.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

/// The visible part of the row or column through the cursor, as a graph. A row lines up with the image above it.
class ProfilePlot : public PlotWidget {
    Q_OBJECT

public:
    explicit ProfilePlot(ViewState& state);

    /// Millimetres along the line, and the quantity shown. Empty while there is no exact picture.
    QPolygonF samples() const;
    Plot plot() const override;

private:
    ViewState& state_;
};

}  // namespace phantomscope::ui
