#include "ui/views/profile_plot.h"

#include <algorithm>

namespace phantomscope::ui {

ProfilePlot::ProfilePlot(ViewState& state) : PlotWidget(tr("Profile")), state_(state) {
    connect(&state, &ViewState::lookChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &ViewState::transformChanged, this, qOverload<>(&QWidget::update));
    connect(&state, &ViewState::cursorChanged, this, qOverload<>(&QWidget::update));
    connect(&state.live(), &LiveProjection::frameChanged, this, qOverload<>(&QWidget::update));
    connect(&state.editor(), &Editor::sceneChanged, this, qOverload<>(&QWidget::update));
}

QPolygonF ProfilePlot::samples() const {
    const bool alongRow = state_.look().profileAlongRow;
    std::vector<double> values = state_.live().read(state_.cellsOfProfile(alongRow));
    for (double& value : values) value = std::min(state_.shown(value), 1e30);
    return state_.samplesOfProfile(alongRow, values);
}

Plot ProfilePlot::plot() const {
    Plot plot = state_.emptyProfile(state_.look().profileAlongRow);
    plot.valueTitle =
        state_.look().quantity == app::Quantity::LineIntegral ? state_.lineIntegralUnit() : tr("Transmission");
    plot.fullValueTitle = state_.colourScale().title;
    plot.curves = {{samples(), palette().color(QPalette::Link)}};
    plot.whyEmpty = tr("The profile follows with the exact picture.");
    return plot;
}

}  // namespace phantomscope::ui
