#include "ui/views/detector_frame.h"

#include <algorithm>
#include <cmath>

#include "app/scene/detector_rays.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// A thinner detector, such as a fan beam's single row, is stretched to this so that it can be seen.
constexpr double maxAspect = 16;
constexpr double maxCellPixels = 240;

}  // namespace

void DetectorFrame::setCanvasSize(const QSizeF& size) {
    canvas_ = size.expandedTo({1, 1});
    Q_EMIT transformChanged();
}

QSizeF DetectorFrame::fittedSize() const {
    const double aspect = std::clamp(detector().widthMm() / detector().heightMm(), 1 / maxAspect, maxAspect);
    return QSizeF(aspect, 1).scaled(canvas_, Qt::KeepAspectRatio);
}

QRectF DetectorFrame::detectorRect() const {
    const QSizeF size = fittedSize() * zoom_;
    // On whole pixels, so that at 1:1 each pixel is one cell.
    return {QPointF(std::round(canvas_.width() / 2 - center_.x() * size.width()),
                    std::round(canvas_.height() / 2 - center_.y() * size.height())),
            size};
}

bool DetectorFrame::isStretched() const {
    const double aspect = detector().widthMm() / detector().heightMm();
    return aspect > maxAspect || aspect < 1 / maxAspect;
}

Axis DetectorFrame::acrossAxis() const {
    const QRectF rect = detectorRect();
    const auto at = [&](double x) { return (x - rect.center().x()) / rect.width() * detector().widthMm(); };
    return {at(0), at(canvas_.width()), 0, canvas_.width()};
}

Axis DetectorFrame::upAxis() const {
    const QRectF rect = detectorRect();
    const auto at = [&](double y) { return (rect.center().y() - y) / rect.height() * detector().heightMm(); };
    return {at(0), at(canvas_.height()), 0, canvas_.height()};
}

QRectF DetectorFrame::rectOfCell(const QPoint& cell) const {
    const QRectF rect = detectorRect();
    const QSizeF size(rect.width() / detector().columns, rect.height() / detector().rows);
    return {rect.topLeft() + QPointF(cell.x() * size.width(), cell.y() * size.height()), size};
}

std::optional<QPoint> DetectorFrame::cellAt(const QPointF& pixel) const {
    const QRectF first = rectOfCell({0, 0});
    const double column = std::floor((pixel.x() - first.left()) / first.width());
    const double row = std::floor((pixel.y() - first.top()) / first.height());
    if (column < 0 || row < 0 || column >= detector().columns || row >= detector().rows) return std::nullopt;
    return QPoint(static_cast<int>(column), static_cast<int>(row));
}

gpu::CellBox DetectorFrame::visibleCells() const {
    const QRectF first = rectOfCell({0, 0});
    const auto index = [](double place, int size) { return static_cast<int>(std::clamp<double>(place, 0, size)); };
    return {index(-first.left() / first.width(), detector().columns),
            index((canvas_.width() - first.left()) / first.width() + 1, detector().columns),
            index(-first.top() / first.height(), detector().rows),
            index((canvas_.height() - first.top()) / first.height() + 1, detector().rows)};
}

QPointF DetectorFrame::millimetresOf(const QPoint& cell) const {
    const app::Pair mm = app::centerOfCell(detector(), cell.x(), cell.y());
    return {mm[0], mm[1]};
}

void DetectorFrame::fit() {
    zoom_ = 1;
    center_ = {0.5, 0.5};
    Q_EMIT transformChanged();
}

void DetectorFrame::zoomBy(double factor, const QPointF& fixedPixel) {
    const QSizeF fitted = fittedSize();
    const double cellPixels = std::min(fitted.width() / detector().columns, fitted.height() / detector().rows);
    const double zoom =
        std::clamp(zoom_ * factor, std::min(0.25, 0.25 / cellPixels), std::max(1.0, maxCellPixels / cellPixels));
    const QPointF offset = (fixedPixel - QRectF({}, canvas_).center()) * (1 / zoom_ - 1 / zoom);
    center_ += QPointF(offset.x() / fitted.width(), offset.y() / fitted.height());
    zoom_ = zoom;
    keepInSight();
}

void DetectorFrame::panBy(const QPointF& pixels) {
    const QSizeF size = fittedSize() * zoom_;
    center_ -= QPointF(pixels.x() / size.width(), pixels.y() / size.height());
    keepInSight();
}

void DetectorFrame::keepInSight() {
    center_ = {std::clamp(center_.x(), 0.0, 1.0), std::clamp(center_.y(), 0.0, 1.0)};
    Q_EMIT transformChanged();
}

QPoint DetectorFrame::cursor() const {
    const gpu::Detector cells = detector();
    const QPoint cell = cursor_.value_or(QPoint(cells.columns / 2, cells.rows / 2));
    return {std::clamp(cell.x(), 0, cells.columns - 1), std::clamp(cell.y(), 0, cells.rows - 1)};
}

void DetectorFrame::setCursor(const QPoint& cell) {
    if (cursor_ == cell) return;
    cursor_ = cell;
    Q_EMIT cursorChanged();
}

void DetectorFrame::pointAt(const QPointF& pixel) {
    if (const auto cell = cellAt(pixel + QPointF(0.01, 0.01))) setCursor(*cell);
}

void DetectorFrame::startOver() {
    cursor_.reset();
    fit();
}

gpu::CellBox DetectorFrame::cellsOfProfile(bool alongRow) const {
    const gpu::CellBox visible = visibleCells();
    const QPoint at = cursor();
    return alongRow ? gpu::CellBox{visible.firstColumn, visible.endColumn, at.y(), at.y() + 1}
                    : gpu::CellBox{at.x(), at.x() + 1, visible.firstRow, visible.endRow};
}

QPolygonF DetectorFrame::samplesOfProfile(bool alongRow, const std::vector<double>& values) const {
    const gpu::CellBox line = cellsOfProfile(alongRow);
    QPolygonF points;
    QPoint cell(line.firstColumn, line.firstRow);
    for (const double value : values) {
        const QPointF mm = millimetresOf(cell);
        points.append({alongRow ? mm.x() : mm.y(), value});
        cell += alongRow ? QPoint(1, 0) : QPoint(0, 1);
    }
    return points;
}

Plot DetectorFrame::emptyProfile(bool alongRow) const {
    const Axis along = alongRow ? acrossAxis() : upAxis();
    const QPointF atMm = millimetresOf(cursor());
    return {.first = std::min(along.firstValue, along.lastValue),
            .last = std::max(along.firstValue, along.lastValue),
            .title = alongRow ? tr("Profile along row %1: u (mm)").arg(cursor().y())
                              : tr("Profile along column %1: v (mm)").arg(cursor().x()),
            .sampleWidth = alongRow ? detector().cellWidthMm : -detector().cellHeightMm,
            .cursor = alongRow ? atMm.x() : atMm.y()};
}

QList<QAction*> makeZoomActions(QWidget* window, const std::function<DetectorFrame&()>& frame) {
    QList<QAction*> actions;
    const auto add = [&](const QString& text, const QList<QKeySequence>& keys, const QString& icon, auto zoom) {
        actions << makeAction(window, text, keys, icon);
        QObject::connect(actions.back(), &QAction::triggered, window, [frame, zoom] { zoom(frame()); });
    };
    add(QObject::tr("Zoom O&ut"), {Qt::Key_Minus, QKeySequence::ZoomOut}, "zoom-out",
        [](DetectorFrame& of) { of.zoomBy(1 / 1.5); });
    add(QObject::tr("Zoom &In"), {Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn}, "zoom-in",
        [](DetectorFrame& of) { of.zoomBy(1.5); });
    add(QObject::tr("&Fit"), {Qt::Key_F}, "fit", [](DetectorFrame& of) { of.fit(); });
    add(QObject::tr("One &Cell to a Pixel"), {Qt::Key_1}, {},
        [window](DetectorFrame& of) { of.zoomBy(1 / (of.rectOfCell({}).width() * window->devicePixelRatioF())); });
    actions.back()->setIconText("1:1");
    actions.back()->setToolTip(QObject::tr("One Cell to a Pixel"));
    return actions;
}

}  // namespace phantomscope::ui
