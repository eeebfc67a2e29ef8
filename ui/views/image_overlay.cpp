#include "ui/views/image_overlay.h"

#include <QGuiApplication>
#include <QPainter>
#include <algorithm>

#include "app/shapes/blank_view.h"
#include "ui/views/marks.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ImageOverlay::ImageOverlay(ViewState& state, const ImageSurface& surface, QWidget* parent)
    : QWidget(parent), state_(state), surface_(surface) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

QString ImageOverlay::blankReason() const {
    if (!surface_.failure().isEmpty()) return surface_.failure();
    if (!state_.texture().failure().isEmpty()) return state_.texture().failure();
    const Frame& frame = state_.live().frame();
    if (frame.request == 0) return tr("Projecting…");
    if (!frame.images || frame.coarse) return {};
    if (frame.range.min == 0 && frame.range.max == 0) {
        if (state_.editor().selection().isIsolated()) return tr("The selection casts no shadow in this view.");
        return toQt(app::explainBlankView(state_.editor().scene(), frame.position, frame.pose));
    }
    const auto [least, greatest] = std::minmax({state_.shown(frame.range.min), state_.shown(frame.range.max)});
    const auto& window = state_.look().manualWindow;
    if (window && (greatest <= window->black || least >= window->white)) {
        return tr("The values run from %1 to %2, all outside the grey window. Tick Auto to see them.")
            .arg(formatNumber(least, 4), formatNumber(greatest, 4));
    }
    return {};
}

void ImageOverlay::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawValues(painter);
    const QString reason = blankReason();
    if (reason.isEmpty()) drawCursor(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    if (state_.look().outline) drawOutline(painter);
    if (!reason.isEmpty()) drawNotice(painter, rect(), reason);
}

void ImageOverlay::drawValues(QPainter& painter) const {
    QFont small = font();
    small.setPointSizeF(font().pointSizeF() * 0.9);
    const QFontMetrics metrics(small);
    const QSizeF cell = state_.rectOfCell({0, 0}).size();
    if (cell.width() < metrics.horizontalAdvance("00.00") + 7 || cell.height() < metrics.height() + 4) return;

    const gpu::CellBox box = state_.visibleCells();
    const std::vector<double> values = state_.live().read(box);
    const app::GreyWindow window = state_.greyWindow();
    const QImage& colours = colourMaps().at(state_.look().colourMap).colours;
    painter.setFont(small);
    for (int index = 0; index < std::ssize(values); ++index) {
        const QRectF rect =
            state_.rectOfCell({box.firstColumn + index % box.columns(), box.firstRow + index / box.columns()});
        const double value = state_.shown(values[index]);
        const double shade = std::clamp((value - window.black) / (window.white - window.black), 0.0, 1.0);
        int digits = 7;
        while (digits > 1 && metrics.horizontalAdvance(formatNumber(value, digits)) > cell.width() - 6) --digits;
        painter.setPen(QColor(128, 128, 128, 70));
        painter.drawPolyline(QPolygonF({rect.bottomLeft(), rect.topLeft(), rect.topRight()}));
        painter.setPen(qGray(colours.pixel(qRound(shade * 255), 0)) > 125 ? Qt::black : Qt::white);
        painter.drawText(rect, Qt::AlignCenter, formatNumber(value, digits));
    }
    painter.setFont(font());
}

void ImageOverlay::drawOutline(QPainter& painter) const {
    // While the scan plays, the picture is a little behind the document.
    const Frame& frame = state_.live().frame();
    if (!frame.images) return;
    // Beside the detector an outline shows where a shape went, but not if the view is stretched.
    if (state_.isStretched()) painter.setClipRect(state_.detectorRect());
    const gpu::Detector detector = state_.detector();
    drawSelection(
        painter, state_.editor(), [&](const app::Shape& shape) { return app::outlineOf(shape, frame.pose, detector); },
        [this](const app::Pair& mm) { return state_.pixelOf(mm); },
        [&](const app::Shape& shape) -> std::optional<QPointF> {
            const auto shadow = app::shadowOf(frame.pose, detector, app::vectorOf(shape.centerMm));
            return shadow ? std::optional(state_.pixelOf(*shadow)) : std::nullopt;
        });
    painter.setClipping(false);
}

void ImageOverlay::drawCursor(QPainter& painter) const {
    const QRectF cell = state_.rectOfCell(state_.cursor());
    const QRectF visible = state_.detectorRect() & QRectF(rect());
    QColor colour = QGuiApplication::palette().color(QPalette::Link);
    const bool large = std::min(cell.width(), cell.height()) > 8;
    painter.setPen(QPen(colour, large ? 2 : 1));
    painter.drawRect(large ? cell : QRectF(cell.center() - QPointF(3, 3), QSizeF(6, 6)));
    if (!state_.look().profile) return;

    colour.setAlpha(large ? 45 : 150);
    const QRectF mark = large ? cell : QRectF(cell.center().toPoint(), QSizeF(1, 1));
    painter.fillRect(state_.look().profileAlongRow ? QRectF(visible.left(), mark.top(), visible.width(), mark.height())
                                                   : QRectF(mark.left(), visible.top(), mark.width(), visible.height()),
                     colour);
}

}  // namespace phantomscope::ui
