#include "ui/detector/detector_view.h"

#include <QGuiApplication>
#include <QWheelEvent>
#include <cmath>
#include <utility>

#include "ui/detector/colour_maps.h"

namespace phantomscope::ui {

DetectorView::DetectorView(ViewState& state)
    : state_(state), surface_(new ImageSurface(state, this)), overlay_(new ImageOverlay(state, *surface_, this)) {
    setAccessibleName(tr("Detector image"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(320, 200);
    setCursor(Qt::CrossCursor);

    connect(&state.live(), &LiveProjection::frameChanged, this, &DetectorView::redraw);
    connect(&state.document(), &Document::sceneChanged, this, &DetectorView::redraw);
    connect(&state, &ViewState::lookChanged, this, &DetectorView::redraw);
    connect(&state, &ViewState::transformChanged, this, &DetectorView::redraw);
    const auto updateOverlay = [this] { overlay_->update(); };
    connect(&state, &ViewState::cursorChanged, this, updateOverlay);
    connect(&state.document(), &Document::selectionChanged, this, updateOverlay);
    connect(surface_, &ImageSurface::presented, this, [this] {
        if (!surface_->failure().isEmpty()) overlay_->update();
    });
}

void DetectorView::redraw() {
    surface_->update();
    update();
}

void DetectorView::resizeEvent(QResizeEvent* /*event*/) {
    const QRect canvas = rect() - plotMargins(fontMetrics());
    surface_->setGeometry(canvas);
    overlay_->setGeometry(canvas);
    state_.setCanvasSize(canvas.size());
}

void DetectorView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.translate(surface_->pos());
    const QRectF canvas(surface_->rect());
    const double line = fontMetrics().height();
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawRect(canvas.adjusted(-1, -1, 0, 0));
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    drawAxis(painter, state_.acrossAxis(), canvas, Qt::BottomEdge);
    drawAxis(painter, state_.upAxis(), canvas, Qt::LeftEdge);
    painter.drawText(QRectF(0, canvas.bottom() + line + 6, canvas.width(), line), Qt::AlignCenter,
                     tr("Across, u (mm)"));
    drawUpright(painter, QRectF(-surface_->x() + 4, 0, line, canvas.height()), tr("Up, v (mm)"));
    drawColourBar(painter);
}

void DetectorView::drawColourBar(QPainter& painter) const {
    const double line = fontMetrics().height();
    const QRectF bar(surface_->width() + line * 0.7, 0, line * 0.8, surface_->height());
    const app::GreyWindow window = state_.greyWindow();
    painter.drawImage(bar, colourMaps().at(state_.look().colourMap).colours.transformed(QTransform().rotate(-90)));
    drawValueAxis(painter, {window.black, window.white, bar.bottom() - 1, bar.top()}, bar, Qt::RightEdge,
                  QRectF(width() - surface_->x() - line - 6, 0, line, bar.height()), state_.quantityLabel());
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawRect(bar.adjusted(-1, -1, 0, 0));
}

void DetectorView::wheelEvent(QWheelEvent* event) {
    state_.zoomBy(std::pow(1.35, event->angleDelta().y() / 120.0), onCanvas(event->position()));
}

void DetectorView::mousePressEvent(QMouseEvent* event) {
    lastDrag_ = event->position();
}

void DetectorView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF pixel = onCanvas(event->position());
    if (event->buttons().testAnyFlags(Qt::LeftButton | Qt::MiddleButton)) {
        setCursor(Qt::ClosedHandCursor);
        state_.panBy(event->position() - std::exchange(lastDrag_, event->position()));
    } else if (const auto cell = state_.cellAt(pixel + QPointF(0.01, 0.01));
               cell && QRectF(surface_->rect()).contains(pixel)) {
        state_.setCursor(*cell);
    }
}

void DetectorView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    setCursor(Qt::CrossCursor);
}

void DetectorView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    state_.fit();
}

void DetectorView::keyPressEvent(QKeyEvent* event) {
    const auto is = [&](Qt::Key key) { return event->key() == key ? 1 : 0; };
    const QPoint step(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up));
    if (step.isNull()) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
        state_.panBy(-40 * step);
    } else {
        state_.setCursor(state_.cursor() + (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1) * step);
    }
}

}  // namespace phantomscope::ui
