#include "ui/detector/profile_plot.h"

#include <QGuiApplication>
#include <algorithm>

namespace phantomscope::ui {

ProfilePlot::ProfilePlot(ViewState& state) : state_(state) {
    setAccessibleName(tr("Profile"));
    setMinimumHeight(7 * fontMetrics().height());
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

void ProfilePlot::paintEvent(QPaintEvent* /*event*/) {
    const QRect area = rect() - plotMargins(fontMetrics());
    const QRectF frame({}, area.size());
    const bool alongRow = state_.look().profileAlongRow;
    const Axis up = state_.upAxis();
    const Axis along = alongRow ? state_.acrossAxis() : Axis{up.lastValue, up.firstValue, 0, frame.width()};
    const double line = fontMetrics().height();

    QPainter painter(this);
    painter.translate(area.topLeft());
    painter.setPen(palette().color(QPalette::Dark));
    painter.setBrush(palette().base());
    painter.drawRect(frame.adjusted(-1, -1, 0, 0));
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    drawAxis(painter, along, frame, Qt::BottomEdge);
    painter.drawText(QRectF(0, frame.bottom() + line + 6, frame.width(), line), Qt::AlignCenter,
                     alongRow ? tr("Profile along row %1: u (mm)").arg(state_.cursor().y())
                              : tr("Profile along column %1: v (mm)").arg(state_.cursor().x()));

    if (const QPolygonF points = samples(); points.empty()) {
        painter.drawText(frame, Qt::AlignCenter, tr("The profile follows with the exact picture."));
    } else {
        drawCurve(painter, points, along, frame);
    }
}

void ProfilePlot::drawCurve(QPainter& painter, const QPolygonF& samples, const Axis& along, const QRectF& frame) const {
    const auto [lowest, highest] = std::ranges::minmax_element(samples, {}, &QPointF::y);
    const app::GreyWindow range = app::automaticWindow(lowest->y(), highest->y());
    const Axis values{range.black, range.white, frame.bottom() - 5, 5};
    const QRectF titleArea(4 - plotMargins(fontMetrics()).left(), 0, fontMetrics().height(),
                           frame.height() + fontMetrics().height());
    const std::vector<double> gridLines =
        drawValueAxis(painter, values, frame, Qt::LeftEdge, titleArea,
                      state_.look().quantity == app::Quantity::LineIntegral ? tr("density × mm") : tr("Transmission"));
    painter.setClipRect(frame);
    painter.setPen(palette().color(QPalette::Mid));
    for (const double y : gridLines) painter.drawLine(QLineF(0, y, frame.right(), y));

    // Cells that are wide on the screen are drawn as the steps that they are.
    const bool alongRow = state_.look().profileAlongRow;
    const double cellMm = alongRow ? state_.detector().cellWidthMm : -state_.detector().cellHeightMm;
    const double cellPixels = along.pixelOf(cellMm) - along.pixelOf(0);
    QPolygonF curve;
    for (const QPointF& sample : samples) {
        const QPointF point(along.pixelOf(sample.x()), values.pixelOf(sample.y()));
        if (std::abs(cellPixels) > 4) {
            curve << point - QPointF(cellPixels / 2, 0) << point + QPointF(cellPixels / 2, 0);
        } else {
            curve << point;
        }
    }
    const QColor accent = palette().color(QPalette::Link);
    const QPointF cursor = state_.millimetresOf(state_.cursor());
    const double cursorPixel = along.pixelOf(alongRow ? cursor.x() : cursor.y());
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawLine(QLineF(cursorPixel, 0, cursorPixel, frame.bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(accent, 1.5));
    // Separate lines, since Qt strokes one long antialiased path far more slowly.
    for (qsizetype i = 1; i < curve.size(); ++i) painter.drawLine(curve[i - 1], curve[i]);
}

}  // namespace phantomscope::ui
