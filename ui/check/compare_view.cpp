#include "ui/check/compare_view.h"

#include <QGuiApplication>
#include <QWheelEvent>

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

CompareView::CompareView(CheckState& state, const QString& name) : state_(state) {
    setObjectName(name);
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
    setMinimumSize(280, 150);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (const auto signal : {&DetectorFrame::transformChanged, &DetectorFrame::cursorChanged}) {
        connect(&state, signal, this, qOverload<>(&QWidget::update));
    }
}

void CompareView::setLayers(std::vector<Layer> layers) {
    layers_ = std::move(layers);
    update();
}

QRect CompareView::canvas() const {
    QMargins margins = plotMargins(fontMetrics());
    margins.setTop(fontMetrics().height() + 6);
    return rect() - margins;
}

void CompareView::drawCells(QPainter& painter, const QImage& picture) const {
    const gpu::CellBox box = state_.visibleCells();
    if (box.empty()) return;
    const QRectF target(state_.rectOfCell({box.firstColumn, box.firstRow}).topLeft(),
                        state_.rectOfCell({box.endColumn, box.endRow}).topLeft());
    const QImage cells = picture.copy(box.firstColumn, box.firstRow, box.columns(), box.rows());
    const QSize pixels = (target.size() * devicePixelRatioF()).toSize().expandedTo({1, 1});
    // Averaged when they shrink, so that a thin error does not fall between pixels.
    const QSize shrunk = pixels.boundedTo(cells.size());
    painter.drawImage(target, cells.scaled(shrunk, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

void CompareView::paintEvent(QPaintEvent* /*event*/) {
    const QPalette colours = QGuiApplication::palette();
    const QRectF frame({}, canvas().size());
    QPainter painter(this);
    painter.translate(canvas().topLeft());
    painter.setPen(colours.color(QPalette::Dark));
    painter.setBrush(colours.alternateBase());
    painter.drawRect(frame.adjusted(-1, -1, 0, 0));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(colours.color(QPalette::PlaceholderText));
    drawAxes(painter, frame, state_.acrossAxis(), state_.upAxis(), tr("u (mm)"), tr("v (mm)"));
    if (layers_.empty()) return;
    drawColourBar(painter, frame, layers_.front().scale);

    const QRectF heading(0, -canvas().top(), frame.width(), canvas().top() - 3);
    painter.setPen(colours.color(QPalette::Text));
    painter.drawText(heading, Qt::AlignLeft | Qt::AlignBottom | Qt::TextDontClip, layers_.front().title);
    if (layers_.size() > 1) painter.drawText(heading, Qt::AlignRight | Qt::AlignBottom, layers_.back().title);

    painter.setClipRect(frame);
    drawCells(painter, layers_.front().picture);
    const QRectF cell = state_.rectOfCell(state_.cursor());
    QColor mark = colours.color(QPalette::Link);
    if (layers_.size() > 1) {
        painter.setClipRect(frame & QRectF(QPointF(cell.left(), 0), frame.bottomRight()));
        drawCells(painter, layers_.back().picture);
        painter.setClipRect(frame);
        painter.fillRect(QRectF(std::round(cell.left()), 0, 1, frame.height()), mark);
    }
    painter.setPen(mark);
    painter.drawRect(cell.width() > 8 ? cell : QRectF(cell.center() - QPointF(3, 3), QSizeF(6, 6)));
}

void CompareView::wheelEvent(QWheelEvent* event) {
    state_.zoomBy(std::pow(1.35, event->angleDelta().y() / 120.0), event->position() - canvas().topLeft());
}

void CompareView::mousePressEvent(QMouseEvent* event) {
    lastDrag_ = event->position();
}

void CompareView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton) {
        state_.panBy(event->position() - std::exchange(lastDrag_, event->position()));
    } else if (canvas().contains(event->pos())) {
        state_.pointAt(event->position() - canvas().topLeft());
    }
}

void CompareView::keyPressEvent(QKeyEvent* event) {
    const QPoint step = arrowOf(*event);
    if (step.isNull()) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
        state_.panBy(-30 * step);
    } else {
        state_.setCursor(state_.cursor() + (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1) * step);
    }
}

}  // namespace phantomscope::ui
