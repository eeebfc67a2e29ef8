#include "ui/design/detector/detector_view.h"

#include <QGuiApplication>

#include "ui/views/marks.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/theme.h"

namespace phantomscope::ui {

DetectorView::DetectorView(const Editing& editing, ViewState& state)
    : ShapeCanvas(editing, true),
      state_(state),
      surface_(new ImageSurface(state, this)),
      overlay_(new ImageOverlay(state, *surface_, this)) {
    setAccessibleName(tr("Detector image"));
    setMinimumSize(320, 200);

    connect(&state.texture(), &LiveTexture::changed, this, &DetectorView::redraw);
    connect(&editor(), &Editor::sceneChanged, this, &DetectorView::redraw);
    connect(&state, &ViewState::lookChanged, this, &DetectorView::redraw);
    connect(&state, &ViewState::transformChanged, this, &DetectorView::redraw);
    connect(&state, &ViewState::cursorChanged, this, [this] { overlay_->update(); });
}

void DetectorView::redraw() {
    surface_->update();
    update();
}

QRect DetectorView::canvas() const {
    return rect() - plotMargins(fontMetrics());
}

std::optional<QPointF> DetectorView::pixelOf(const gpu::Vec3& pointMm) const {
    const auto shadow = app::shadowOf(editor().gantry().pose(), state_.detector(), pointMm);
    if (!shadow) return std::nullopt;
    return state_.pixelOf(*shadow);
}

app::Ray DetectorView::rayAt(const QPointF& pixel) const {
    return app::rayThrough(editor().gantry().pose(), state_.detector(),
                           {state_.acrossAxis().valueAt(pixel.x()), state_.upAxis().valueAt(pixel.y())});
}

gpu::Mat3 DetectorView::screenAxes() const {
    const gpu::Pose pose = editor().gantry().pose();
    return {pose.right, pose.up, glm::cross(pose.right, pose.up)};
}

std::array<NamedAxis, 3> DetectorView::handleAxes() const {
    const gpu::Mat3 own = screenAxes();
    std::array axes{NamedAxis{own[0], "u", detectorColour}, NamedAxis{own[1], "v", detectorColour},
                    NamedAxis{own[2], "n", detectorColour}};
    for (NamedAxis& axis : axes) {
        for (const NamedAxis& world : worldAxes()) {
            if (std::abs(glm::dot(axis.direction, world.direction)) > 1 - 1e-12) axis = world;
        }
    }
    return axes;
}

void DetectorView::pointAt(const std::optional<QPointF>& pixel) {
    pixel ? state_.pointAt(*pixel) : state_.setCursor(state_.chosenCell());
}

void DetectorView::clickAt(const QPointF& pixel) {
    state_.pointAt(pixel);
    state_.chooseCell(state_.cursor());
}

void DetectorView::paintOver(QPainter& painter) {
    const QRectF image = state_.detectorRect() & QRectF({}, canvas().size());
    if (image.height() < 80 || image.width() < 80) return;
    drawTriad(painter, image.bottomLeft() + QPointF(32, -18), *this, editor().gantry().pose().detectorCenterMm);
}

void DetectorView::resizeEvent(QResizeEvent* event) {
    surface_->setGeometry(canvas());
    overlay_->setGeometry(canvas());
    state_.setCanvasSize(canvas().size());
    ShapeCanvas::resizeEvent(event);
}

void DetectorView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.translate(surface_->pos());
    const QRectF frame(surface_->rect());
    painter.setPen(palette().color(QPalette::Dark));
    painter.drawRect(frame.adjusted(-1, -1, 0, 0));
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    drawAxes(painter, frame, state_.acrossAxis(), state_.upAxis(), tr("Across, u (mm)"), tr("Up, v (mm)"));
    drawColourBar(painter, frame, state_.colourScale());
}

}  // namespace phantomscope::ui
