#include "ui/views/marks.h"

#include <QGuiApplication>
#include <QPainterPath>
#include <algorithm>

#include "ui/widgets/axis.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr std::size_t mostOutlines = 40;
constexpr std::size_t mostMarks = 5000;

}  // namespace

void drawLabel(QPainter& painter, const QPointF& at, const QString& text, const QColor& colour) {
    QFont bold = painter.font();
    bold.setBold(true);
    const QFontMetricsF metrics(bold);
    QPainterPath letters;
    letters.addText(at + QPointF(-metrics.horizontalAdvance(text) / 2, metrics.xHeight() / 2 + 0.5), bold, text);
    const bool onPaper = painter.background().color().lightness() > 128;
    painter.strokePath(letters, QPen(onPaper ? QColor(255, 255, 255, 170) : QColor(0, 0, 0, 150), 2.5, Qt::SolidLine,
                                     Qt::RoundCap, Qt::RoundJoin));
    painter.fillPath(letters, colour);
}

void drawTriad(QPainter& painter, const QPointF& corner, const Viewpoint& viewpoint, const gpu::Vec3& atMm) {
    const double lengthMm = 17 * viewpoint.mmPerPixelAt(atMm);
    for (const NamedAxis& axis : worldAxes()) {
        const QPointF arm = viewpoint.pixelsAlong(axis.direction, atMm) * lengthMm;
        const double length = lengthOf(arm);
        if (!(length > 4)) continue;
        const QPointF tip = corner + arm * std::min(1.0, 17 / length);
        painter.setPen(QPen(axis.colour, 1.6, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(corner, tip);
        drawLabel(painter, tip + arm * 7 / length, axis.name, axis.colour);
    }
}

void drawScaleBar(QPainter& painter, const QPointF& corner, double width, double mmPerPixel, const QString& remark) {
    const double lengthMm = roundStepAbove(width * mmPerPixel / 14);
    const double line = painter.fontMetrics().height();
    const QRectF bar(corner.x() - lengthMm / mmPerPixel, corner.y() + 0.4 * line, lengthMm / mmPerPixel, 0.2 * line);
    painter.fillRect(bar, Qt::black);
    painter.setPen(Qt::black);
    painter.drawText(QRectF(bar.left() - 4, corner.y(), 0, line), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                     QString("%1 mm%2").arg(formatNumber(lengthMm), remark));
}

void drawNotice(QPainter& painter, const QRectF& frame, const QString& text) {
    const int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const double line = painter.fontMetrics().height();
    QRectF box = painter.boundingRect(QRectF(0, 0, std::min(24 * line, frame.width() - 2.5 * line), 0), flags, text);
    box.moveCenter(frame.center());
    const QPalette palette = QGuiApplication::palette();
    painter.setPen(palette.color(QPalette::Dark));
    painter.setBrush(palette.window());
    painter.drawRoundedRect(box.adjusted(-line, -line * 2 / 3, line, line * 2 / 3), 6, 6);
    painter.setPen(palette.color(QPalette::WindowText));
    painter.drawText(box, flags, text);
}

void drawSelection(QPainter& painter, const Editor& editor,
                   const std::function<std::vector<app::Polyline>(const app::Shape&)>& outlineOf,
                   const std::function<QPointF(const app::Pair&)>& pixelOf,
                   const std::function<std::optional<QPointF>(const app::Shape&)>& markOf) {
    const app::Indices& selection = editor.selection().shapes();
    if (selection.size() > mostOutlines) {
        std::size_t marks = 0;
        for (std::size_t index = 0; index < selection.size() && marks < mostMarks; ++index) {
            const auto mark = markOf(editor.shapesInView()[selection[index]]);
            if (!mark || !(lengthOf(*mark) < 1e6)) continue;
            painter.fillRect(QRect(mark->toPoint() - QPoint(1, 1), QSize(2, 2)), selectionColour);
            ++marks;
        }
        return;
    }
    const double width = selection.size() == 1 ? 1.5 : 1;
    for (const std::size_t index : selection) {
        const app::Shape& shape = editor.shapesInView()[index];
        for (const app::Polyline& piece : outlineOf(shape)) {
            QPolygonF points;
            for (const app::Pair& point : piece) {
                // Near the source an outline runs off toward infinity, and Qt's pixels are 32-bit.
                const QPointF far = pixelOf(point);
                const QPointF pixel(std::clamp(far.x(), -1e7, 1e7), std::clamp(far.y(), -1e7, 1e7));
                if (points.empty() || &point == &piece.back() || lengthOf(pixel - points.back()) > 1.5) points << pixel;
            }
            for (const QPen& pen : {QPen(QColor(0, 0, 0, 90), 2 * width),
                                    QPen(selectionColour, width, shape.enabled ? Qt::SolidLine : Qt::DashLine)}) {
                painter.setPen(pen);
                painter.drawPolyline(points);
            }
        }
    }
}

}  // namespace phantomscope::ui
