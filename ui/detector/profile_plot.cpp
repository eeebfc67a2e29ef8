#include "ui/detector/profile_plot.h"

#include <algorithm>

namespace phantomscope::ui {

ProfilePlot::ProfilePlot(ViewState& state) : PlotWidget(tr("Profile")), state_(state) {
    for (const auto signal : {&ViewState::lookChanged, &ViewState::transformChanged, &ViewState::cursorChanged}) {
        connect(&state, signal, this, qOverload<>(&QWidget::update));
    }
    connect(&state.live(), &LiveProjection::frameChanged, this, qOverload<>(&QWidget::update));
    connect(&state.document(), &Document::sceneChanged, this, qOverload<>(&QWidget::update));
}

QPolygonF ProfilePlot::samples() const {
    const bool alongRow = state_.look().profileAlongRow;
    const QPoint cursor = state_.cursor();
    const gpu::CellBox visible = state_.visibleCells();
    const gpu::CellBox line = alongRow
                                  ? gpu::CellBox{visible.firstColumn, visible.endColumn, cursor.y(), cursor.y() + 1}
                                  : gpu::CellBox{cursor.x(), cursor.x() + 1, visible.firstRow, visible.endRow};
    QPolygonF points;
    QPoint cell(line.firstColumn, line.firstRow);
    for (const double value : state_.live().read(line)) {
        const QPointF mm = state_.millimetresOf(cell);
        points.append({alongRow ? mm.x() : mm.y(), std::min(state_.shown(value), 1e30)});
        cell += alongRow ? QPoint(1, 0) : QPoint(0, 1);
    }
    return points;
}

Plot ProfilePlot::plot() const {
    const bool alongRow = state_.look().profileAlongRow;
    const Axis along = alongRow ? state_.acrossAxis() : state_.upAxis();
    const QPointF cursor = state_.millimetresOf(state_.cursor());
    return {std::min(along.firstValue, along.lastValue),
            std::max(along.firstValue, along.lastValue),
            alongRow ? tr("Profile along row %1: u (mm)").arg(state_.cursor().y())
                     : tr("Profile along column %1: v (mm)").arg(state_.cursor().x()),
            state_.look().quantity == app::Quantity::LineIntegral ? tr("density × mm") : tr("Transmission"),
            {{samples(), palette().color(QPalette::Link)}},
            alongRow ? state_.detector().cellWidthMm : -state_.detector().cellHeightMm,
            alongRow ? cursor.x() : cursor.y(),
            tr("The profile follows with the exact picture.")};
}

}  // namespace phantomscope::ui
