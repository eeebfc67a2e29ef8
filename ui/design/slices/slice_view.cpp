#include "ui/design/slices/slice_view.h"

#include <QGuiApplication>
#include <QWheelEvent>
#include <algorithm>

#include "app/scene/transforms.h"
#include "app/shapes/pick.h"
#include "ui/views/marks.h"
#include "ui/widgets/theme.h"

namespace phantomscope::ui {
namespace {

/// The crosshair's lines can be dragged by this much of each end.
constexpr double gripPixels = 13;

double rounded(double value, double step) {
    return app::tidy(std::round(value / step) * step, std::abs(value) + step);
}

}  // namespace

SliceView::SliceView(const Editing& editing, SliceState& state, int normal)
    : ShapeCanvas(editing, true), state_(state), normal_(normal) {
    setObjectName("slice " + worldAxes()[normal].name);
    setAccessibleName(tr("%1 slice").arg(sliceNameOf(normal)));
    setMinimumSize(110, 90);
    measureAxes();
    connect(&editor(), &Editor::sceneChanged, this, &SliceView::request);
    connect(&editor(), &Editor::shapesMoved, this, &SliceView::request);
    connect(&editor().crosshair(), &Crosshair::moved, this, &SliceView::request);
    connect(&editor().markedRay(), &MarkedRay::changed, this, &SliceView::updateMarks);
    connect(&state, &SliceState::transformChanged, this, &SliceView::request);
    connect(&state, &SliceState::windowChanged, this, [this] {
        picture_ = {};
        update();
    });
    connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
        failure_ = message;
        update();
    });
}

QFont SliceView::smallFont() const {
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    return small;
}

void SliceView::measureAxes() {
    const QFontMetrics metrics(smallFont());
    // A narrow one gives the room of its left axis to the picture.
    axisMargins_ = QMargins(width() < 14 * metrics.height() ? 2 : metrics.horizontalAdvance("−000") + 8, 1, 2,
                            metrics.height() + 5);
}

std::optional<QPointF> SliceView::pixelOf(const gpu::Vec3& pointMm) const {
    const app::SliceGrid seen = grid();
    return QPointF(pointMm[seen.plane.across()] - seen.leftMm, seen.topMm - pointMm[seen.plane.up()]) / seen.pixelMm;
}

gpu::Vec3 SliceView::placeAt(const QPointF& pixel) const {
    const app::SliceGrid seen = grid();
    return seen.plane.pointAt(seen.leftMm + pixel.x() * seen.pixelMm, seen.topMm - pixel.y() * seen.pixelMm);
}

gpu::Vec3 SliceView::roundPlaceAt(const QPointF& pixel) const {
    const app::SliceGrid seen = grid();
    const double stepMm = std::pow(10, std::floor(std::log10(seen.pixelMm)));
    const gpu::Vec3 exact = placeAt(pixel);
    return seen.plane.pointAt(rounded(exact[seen.plane.across()], stepMm), rounded(exact[seen.plane.up()], stepMm));
}

gpu::Mat3 SliceView::screenAxes() const {
    const gpu::Vec3& right = worldAxes()[grid().plane.across()].direction;
    const gpu::Vec3& up = worldAxes()[grid().plane.up()].direction;
    return {right, up, glm::cross(right, up)};
}

std::vector<std::size_t> SliceView::shapesAt(const QPointF& pixel) const {
    return app::shapesAround(editor().shapesInView(), placeAt(pixel), 3 * grid().pixelMm);
}

std::optional<ShapeCanvas::Grip> SliceView::gripAt(const QPointF& pixel) {
    const QPointF off = pixel - *pixelOf(editor().crosshair().pointMm());
    const bool upright = std::abs(off.x()) <= 5 && std::min(pixel.y(), canvas().height() - pixel.y()) <= gripPixels;
    const bool level = std::abs(off.y()) <= 5 && std::min(pixel.x(), canvas().width() - pixel.x()) <= gripPixels;
    if (!upright && !level) return std::nullopt;
    const int axis = upright ? grid().plane.across() : grid().plane.up();
    const gpu::Vec3 startMm = editor().crosshair().pointMm();
    const auto dragTo = [this, axis, startMm](const QPointF& to) {
        gpu::Vec3 pointMm = startMm;
        pointMm[axis] = roundPlaceAt(to)[axis];
        editor().crosshair().moveTo(pointMm);
    };
    return Grip{dragTo, [this, startMm] { editor().crosshair().moveTo(startMm); },
                tr("Drag to move the %1 slice").arg(sliceNameOf(axis).toLower())};
}

void SliceView::navigateBy(const QPointF& pixels, bool /*shifts*/) {
    state_.panBy(placeAt(pixels) - placeAt({}));
}

void SliceView::zoomBy(double factor, const QPointF& fixedPixel) {
    state_.zoomBy(factor, grid().plane, placeAt(fixedPixel));
}

void SliceView::pointAt(const std::optional<QPointF>& pixel) {
    state_.setProbe(pixel ? std::optional(roundPlaceAt(*pixel)) : std::nullopt);
}

void SliceView::clickAt(const QPointF& pixel) {
    // Rounding must not take the crosshair out of a thin shape that was hit.
    const std::vector<std::size_t> hits = shapesAt(pixel);
    const bool missed = !hits.empty() && !app::holds(editor().shapesInView()[hits.front()], roundPlaceAt(pixel));
    editor().crosshair().moveTo(missed ? placeAt(pixel) : roundPlaceAt(pixel));
}

void SliceView::stepBy(const QPoint& step) {
    const gpu::Vec3& fromMm = editor().crosshair().pointMm();
    editor().crosshair().moveTo(fromMm + screenAxes() * gpu::Vec3(step.x(), -step.y(), 0) * gridMmAt(fromMm));
}

void SliceView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ShiftModifier)) {
        ShapeCanvas::wheelEvent(event);
        return;
    }
    gpu::Vec3 pointMm = editor().crosshair().pointMm();
    const double stepMm = gridMmAt(pointMm);
    const double notches = (event->angleDelta().x() + event->angleDelta().y()) / 120.0;
    pointMm[normal_] = rounded(pointMm[normal_] + notches * stepMm, stepMm / 100);
    editor().crosshair().moveTo(pointMm);
    state_.setProbe(std::nullopt);
}

bool SliceView::event(QEvent* event) {
    if (event->type() == QEvent::FontChange || event->type() == QEvent::Resize) measureAxes();
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show) request();
    if (event->type() == QEvent::Hide) {
        state_.setRange(normal_, std::nullopt);
        askedModel_.reset();
    }
    return ShapeCanvas::event(event);
}

void SliceView::request() {
    if (!isVisible()) return;
    update();
    app::SliceGrid wanted = state_.gridOf(normal_, canvas().size() * devicePixelRatioF());
    wanted.samples = wanted.columns * wanted.rows < 500'000 ? 2 : 1;
    if (wanted == askedGrid_ && editor().modelInView() == askedModel_) return;
    askedGrid_ = wanted;
    askedModel_ = editor().modelInView();
    worker_.submit([this, wanted, model = askedModel_](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        const auto values = std::make_shared<std::vector<float>>(app::sliceOf(*model, wanted, stop));
        return [this, wanted, values, range = app::rangeOfSlice(*values, *model)] {
            values_ = std::move(*values);
            shownGrid_ = wanted;
            picture_ = {};
            failure_.clear();
            state_.setRange(normal_, isVisible() ? std::optional(range) : std::nullopt);
            update();
        };
    });
}

void SliceView::paintEvent(QPaintEvent* /*event*/) {
    // The ratio changes, with no event in Qt 6.4, when the window moves between screens.
    if (askedGrid_.columns != (canvas().size() * devicePixelRatioF()).width()) request();
    QPainter painter(this);
    painter.setFont(smallFont());
    painter.translate(canvas().topLeft());
    const QRectF frame({}, canvas().size());
    painter.setPen(palette().color(QPalette::Dark));
    painter.setBrush(Qt::black);
    painter.drawRect(frame.adjusted(-1, -1, 0, 0));

    const app::SliceGrid seen = grid();
    painter.setPen(QGuiApplication::palette().color(QPalette::PlaceholderText));
    drawAxis(painter, {seen.leftMm, seen.leftMm + seen.columns * seen.pixelMm, 0, frame.width()}, frame,
             Qt::BottomEdge);
    if (axisMargins_.left() > 2)
        drawAxis(painter, {seen.topMm, seen.topMm - seen.rows * seen.pixelMm, 0, frame.height()}, frame, Qt::LeftEdge);
    if (values_.empty()) return;
    if (picture_.isNull()) picture_ = state_.colourScale().paint(values_, shownGrid_.columns);
    // Until the new picture comes, the old one is drawn where it belongs.
    painter.setClipRect(frame);
    painter.drawImage(QRectF(*pixelOf(shownGrid_.plane.pointAt(shownGrid_.leftMm, shownGrid_.topMm)),
                             QSizeF(picture_.size()) * shownGrid_.pixelMm / seen.pixelMm),
                      picture_);
}

void SliceView::paintOver(QPainter& painter) {
    const app::SlicePlane plane = grid().plane;
    painter.setFont(smallFont());
    drawCrosshair(painter);
    drawSelection(
        painter, editor(), [&](const app::Shape& shape) { return app::outlineOf(shape, plane); },
        [&](const app::Pair& mm) { return *pixelOf(plane.pointAt(mm[0], mm[1])); },
        [&](const app::Shape& shape) {
            const bool near =
                app::holds(shape, plane.pointAt(shape.centerMm[plane.across()], shape.centerMm[plane.up()]));
            return near ? pixelOf(app::vectorOf(shape.centerMm)) : std::nullopt;
        });
    if (editor().selection().shapes().size() == 1)
        drawClipPlanes(painter, editor().shapesInView()[*editor().selection().first()]);
    if (const auto& ray = editor().markedRay().segment()) drawRay(painter, *ray);

    const QRectF frame({}, canvas().size());
    const NamedAxis& across = worldAxes()[plane.across()];
    const NamedAxis& up = worldAxes()[plane.up()];
    const double half = painter.fontMetrics().horizontalAdvance("x (mm)") / 2.0 + 7;
    drawLabel(painter, frame.bottomRight() - QPointF(half, 9), tr("%1 (mm)").arg(across.name), across.colour);
    drawLabel(painter, {half, 8}, tr("%1 (mm)").arg(up.name), up.colour);
    drawLabel(painter, {frame.right() - 0.6 * painter.fontMetrics().horizontalAdvance(sliceNameOf(normal_)) - 4, 8},
              sliceNameOf(normal_), QColor(0xE3E6EB));
    if (!failure_.isEmpty()) {
        drawNotice(painter, frame, failure_);
    } else if (!values_.empty() && std::ranges::all_of(values_, [](float value) { return value == 0; })) {
        painter.setPen(QColor(0x9AA1AD));
        painter.drawText(frame.adjusted(4, 0, -4, -frame.height() / 2), Qt::AlignCenter | Qt::TextWordWrap,
                         editor().model()->solids.empty() ? tr("No shapes") : tr("No density in this slice"));
    }
}

void SliceView::drawCrosshair(QPainter& painter) const {
    const QPointF middle = *pixelOf(editor().crosshair().pointMm());
    const QSizeF size = canvas().size();
    const auto drawLine = [&](int along, const QLineF& line) {
        QColor colour = worldAxes()[along].colour;
        painter.setPen(QPen(colour, 3, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(line.p1(), line.pointAt(7 / line.length()));
        painter.drawLine(line.p2(), line.pointAt(1 - 7 / line.length()));
        colour.setAlpha(120);
        painter.setPen(QPen(colour, 1));
        painter.drawLine(line);
    };
    const auto crisp = [](double pixel) { return std::floor(std::clamp(pixel, -10.0, 1e5)) + 0.5; };
    drawLine(grid().plane.across(), {0, crisp(middle.y()), size.width(), crisp(middle.y())});
    drawLine(grid().plane.up(), {crisp(middle.x()), 0, crisp(middle.x()), size.height()});
}

/// Solid where it lies in the slice, dashed where it runs before or behind it, and ringed where it passes through.
void SliceView::drawRay(QPainter& painter, const Segment& ray) const {
    const QLineF line(*pixelOf(ray.front()), *pixelOf(ray.back()));
    const auto depthOf = [&](const gpu::Vec3& pointMm) {
        return (pointMm[normal_] - grid().plane.placeMm) / grid().pixelMm;
    };
    const double depth = depthOf(ray.front());
    const double descent = depthOf(ray.back()) - depth;
    double first = 0;
    double last = 1;
    // Keeps the shares of the way at which start + share * rate is between the two ends.
    const auto keep = [&](double start, double rate, double least, double most) {
        const double safe = std::abs(rate) < 1e-12 ? 1e-12 : rate;
        const auto [enter, leave] = std::minmax({(least - start) / safe, (most - start) / safe});
        first = std::max(first, enter);
        last = std::min(last, leave);
        return first <= last;
    };
    if (!keep(line.x1(), line.dx(), 0, canvas().width()) || !keep(line.y1(), line.dy(), 0, canvas().height())) return;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(rayColour, 1.2, Qt::DashLine));
    painter.drawLine(line.pointAt(first), line.pointAt(last));
    if (!keep(depth, descent, -1, 1)) return;
    painter.setPen(QPen(rayColour, 2));
    const QLineF inside(line.pointAt(first), line.pointAt(last));
    inside.length() > 8 ? painter.drawLine(inside) : painter.drawEllipse(inside.center(), 3.5, 3.5);
}

void SliceView::drawClipPlanes(QPainter& painter, const app::Shape& shape) const {
    const gpu::Vec3 sight = worldAxes()[normal_].direction;
    gpu::Vec3 centerMm = app::vectorOf(shape.centerMm);
    const double depthMm = grid().plane.placeMm - std::exchange(centerMm[normal_], grid().plane.placeMm);
    painter.setPen(QPen(clipColour, 1.2, Qt::DashLine));
    for (const app::ClipPlane& plane : shape.clipPlanes) {
        const gpu::Vec3 normal = app::rotationOf(shape.rotationDeg) * app::normalOf(plane);
        const gpu::Vec3 inPlane = normal - normal[normal_] * sight;
        if (glm::length(inPlane) < 1e-3) continue;
        const gpu::Vec3 footMm =
            centerMm + inPlane * (plane[3] - normal[normal_] * depthMm) / glm::dot(inPlane, inPlane);
        const gpu::Vec3 along = glm::normalize(glm::cross(normal, sight));
        const gpu::Vec3 armMm = (app::reachOf(shape, along) + 14 * grid().pixelMm) * along;
        const QLineF line(*pixelOf(footMm - armMm), *pixelOf(footMm + armMm));
        if (lengthOf(line.p1()) + lengthOf(line.p2()) < 1e6) painter.drawLine(line);
    }
}

}  // namespace phantomscope::ui
