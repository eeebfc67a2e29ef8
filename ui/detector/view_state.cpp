#include "ui/detector/view_state.h"

#include <algorithm>
#include <cmath>

namespace phantomscope::ui {
namespace {

/// A thinner detector, such as a fan beam's single row, is stretched to this so that it can be seen.
constexpr double maxAspect = 16;
constexpr double maxCellPixels = 240;

}  // namespace

ViewState::ViewState(Document& document, LiveProjection& live, LiveTexture& texture)
    : document_(document), live_(live), texture_(texture) {
    connect(&document, &Document::sceneReplaced, this, [this] {
        cursor_.reset();
        set(&Look::manualWindow, std::nullopt);
        fit();
    });
}

void ViewState::setLook(const Look& look) {
    if (look == look_) return;
    // A window chosen for one quantity means nothing for the other.
    const bool newQuantity = look.quantity != look_.quantity;
    look_ = look;
    if (newQuantity) look_.manualWindow.reset();
    Q_EMIT lookChanged();
}

double ViewState::shown(double lineIntegral) const {
    if (look_.quantity == app::Quantity::LineIntegral) return lineIntegral;
    const double transmission = std::exp(-document_.scene().exposure.attenuationPerMm * lineIntegral);
    return transmission < darkness() ? 0 : transmission;
}

double ViewState::darkness() const {
    const double photons = document_.scene().exposure.photons;
    return photons > 0 ? std::min(0.75 / photons, 1e30) : 0;
}

app::GreyWindow ViewState::greyWindow() const {
    if (look_.manualWindow) return *look_.manualWindow;
    const gpu::Statistics& range = live_.frame().range;
    // The shader works in float32, where a transmission far above 1 would overflow.
    const auto [least, greatest] = std::minmax({std::min(shown(range.min), 1e30), std::min(shown(range.max), 1e30)});
    return range.finite() > 0 ? app::automaticWindow(least, greatest) : app::GreyWindow{};
}

ColourScale ViewState::colourScale() const {
    return {look_.colourMap, greyWindow(),
            look_.quantity == app::Quantity::LineIntegral ? tr("Line integral (density × mm)") : tr("Transmission")};
}

void ViewState::setCanvasSize(const QSizeF& size) {
    canvas_ = size.expandedTo({1, 1});
    Q_EMIT transformChanged();
}

QSizeF ViewState::fittedSize() const {
    const double aspect = std::clamp(detector().widthMm() / detector().heightMm(), 1 / maxAspect, maxAspect);
    return QSizeF(aspect, 1).scaled(canvas_, Qt::KeepAspectRatio);
}

QRectF ViewState::detectorRect() const {
    const QSizeF size = fittedSize() * zoom_;
    // On whole pixels, so that at 1:1 each pixel is one cell.
    return {QPointF(std::round(canvas_.width() / 2 - center_.x() * size.width()),
                    std::round(canvas_.height() / 2 - center_.y() * size.height())),
            size};
}

bool ViewState::isStretched() const {
    const double aspect = detector().widthMm() / detector().heightMm();
    return aspect > maxAspect || aspect < 1 / maxAspect;
}

Axis ViewState::acrossAxis() const {
    const QRectF rect = detectorRect();
    const auto at = [&](double x) { return (x - rect.center().x()) / rect.width() * detector().widthMm(); };
    return {at(0), at(canvas_.width()), 0, canvas_.width()};
}

Axis ViewState::upAxis() const {
    const QRectF rect = detectorRect();
    const auto at = [&](double y) { return (rect.center().y() - y) / rect.height() * detector().heightMm(); };
    return {at(0), at(canvas_.height()), 0, canvas_.height()};
}

QRectF ViewState::rectOfCell(const QPoint& cell) const {
    const QRectF rect = detectorRect();
    const QSizeF size(rect.width() / detector().columns, rect.height() / detector().rows);
    return {rect.topLeft() + QPointF(cell.x() * size.width(), cell.y() * size.height()), size};
}

std::optional<QPoint> ViewState::cellAt(const QPointF& pixel) const {
    const QRectF first = rectOfCell({0, 0});
    const double column = std::floor((pixel.x() - first.left()) / first.width());
    const double row = std::floor((pixel.y() - first.top()) / first.height());
    if (column < 0 || row < 0 || column >= detector().columns || row >= detector().rows) return std::nullopt;
    return QPoint(static_cast<int>(column), static_cast<int>(row));
}

gpu::CellBox ViewState::visibleCells() const {
    const QRectF first = rectOfCell({0, 0});
    const auto index = [](double place, int size) { return static_cast<int>(std::clamp<double>(place, 0, size)); };
    return {index(-first.left() / first.width(), detector().columns),
            index((canvas_.width() - first.left()) / first.width() + 1, detector().columns),
            index(-first.top() / first.height(), detector().rows),
            index((canvas_.height() - first.top()) / first.height() + 1, detector().rows)};
}

QPointF ViewState::millimetresOf(const QPoint& cell) const {
    const gpu::Detector cells = detector();
    return {(cell.x() + 0.5 - cells.columns / 2.0) * cells.cellWidthMm,
            (cells.rows / 2.0 - cell.y() - 0.5) * cells.cellHeightMm};
}

void ViewState::fit() {
    zoom_ = 1;
    center_ = {0.5, 0.5};
    Q_EMIT transformChanged();
}

void ViewState::zoomBy(double factor, const QPointF& fixedPixel) {
    const QSizeF fitted = fittedSize();
    const double cellPixels = std::min(fitted.width() / detector().columns, fitted.height() / detector().rows);
    const double zoom =
        std::clamp(zoom_ * factor, std::min(0.25, 0.25 / cellPixels), std::max(1.0, maxCellPixels / cellPixels));
    const QPointF offset = (fixedPixel - QRectF({}, canvas_).center()) * (1 / zoom_ - 1 / zoom);
    center_ += QPointF(offset.x() / fitted.width(), offset.y() / fitted.height());
    zoom_ = zoom;
    keepInSight();
}

void ViewState::panBy(const QPointF& pixels) {
    const QSizeF size = fittedSize() * zoom_;
    center_ -= QPointF(pixels.x() / size.width(), pixels.y() / size.height());
    keepInSight();
}

void ViewState::keepInSight() {
    center_ = {std::clamp(center_.x(), 0.0, 1.0), std::clamp(center_.y(), 0.0, 1.0)};
    Q_EMIT transformChanged();
}

QPoint ViewState::cursor() const {
    const gpu::Detector cells = detector();
    const QPoint cell = cursor_.value_or(QPoint(cells.columns / 2, cells.rows / 2));
    return {std::clamp(cell.x(), 0, cells.columns - 1), std::clamp(cell.y(), 0, cells.rows - 1)};
}

void ViewState::setCursor(const QPoint& cell) {
    if (cursor_ == cell) return;
    cursor_ = cell;
    Q_EMIT cursorChanged();
}

}  // namespace phantomscope::ui
