#include "ui/widgets/axis.h"

#include <algorithm>
#include <cmath>

#include "app/scene/transforms.h"
#include "ui/widgets/viewpoint.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

namespace {

QString labelOf(double value, Qt::Edge edge) {
    return formatNumber(value, edge == Qt::BottomEdge ? 8 : 6).replace('-', QChar(0x2212));
}

/// Figures are drawn at exact places, and the screen at whole pixels.
bool isOnPaper(const QPainter& painter) {
    return painter.testRenderHint(QPainter::Antialiasing);
}

}  // namespace

double roundStepAbove(double value) {
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

std::vector<double> Axis::ticks(double spacingPixels) const {
    const auto [least, most] = std::minmax(firstValue, lastValue);
    const double wanted = (most - least) * spacingPixels / std::abs(lastPixel - firstPixel);
    if (!std::isnormal(wanted)) return {};
    const double step = roundStepAbove(wanted);
    const double first = std::ceil(least / step - 1e-5);
    std::vector<double> values;
    for (int index = 0; index < 200 && first + index <= most / step + 1e-5; ++index) {
        values.push_back((first + index) * step);
    }
    return values;
}

std::vector<double> drawAxis(QPainter& painter, const Axis& axis, const QRectF& frame, Qt::Edge edge) {
    constexpr double tickLength = 4;
    constexpr double gap = tickLength + 3;
    const double line = painter.fontMetrics().height();
    const QPointF origin = painter.transform().inverted().map(QPointF());
    // A number that the widget's edge would cut reads as another, so it moves inward.
    const double highest = std::ceil(origin.y() + painter.fontMetrics().capHeight() / 2.0 + 1);
    std::vector<double> pixels;
    // One tick gives no scale, so they close up until there are two.
    std::vector<double> values;
    for (double gapLines = edge == Qt::BottomEdge ? 4 : 1.7; gapLines > 0.7 && values.size() < 2; gapLines *= 0.7) {
        values = axis.ticks(gapLines * line);
    }
    for (const double value : values) {
        const double exact = axis.pixelOf(value);
        const double at = pixels.emplace_back(isOnPaper(painter) ? exact : std::floor(exact));
        const QString text = labelOf(value, edge);
        if (edge == Qt::BottomEdge) {
            painter.drawLine(QLineF(at, frame.bottom(), at, frame.bottom() + tickLength));
            const double half = painter.fontMetrics().horizontalAdvance(text) / 2.0;
            const double end = painter.transform().inverted().map(QPointF(painter.device()->width(), 0)).x();
            painter.drawText(QRectF(std::min(at, end - half) - 100, frame.bottom() + tickLength + 1, 200, line),
                             Qt::AlignCenter, text);
        } else if (edge == Qt::LeftEdge) {
            painter.drawLine(QLineF(frame.left() - tickLength - 1, at, frame.left() - 1, at));
            // Sideways it has nowhere to move, so it shrinks.
            const double room = frame.left() - gap - origin.x();
            const double shrink = std::clamp(room / painter.fontMetrics().horizontalAdvance(text), 0.1, 1.0);
            painter.save();
            painter.translate(frame.left() - gap, std::max(at, highest));
            painter.scale(shrink, shrink);
            painter.drawText(QRectF(-200, -line / 2, 200, line), Qt::AlignRight, text);
            painter.restore();
        } else {
            painter.drawLine(QLineF(frame.right(), at, frame.right() + tickLength, at));
            painter.drawText(QRectF(frame.right() + gap, std::max(at, highest) - line / 2, 200, line), Qt::AlignLeft,
                             text);
        }
    }
    return pixels;
}

void drawAxes(QPainter& painter, const QRectF& frame, const Axis& across, const Axis& up, const QString& acrossTitle,
              const QString& upTitle) {
    drawAxis(painter, across, frame, Qt::BottomEdge);
    int widest = 0;
    for (const double pixel : drawAxis(painter, up, frame, Qt::LeftEdge)) {
        const double value = app::tidy(up.valueAt(pixel), 100 * (up.lastValue - up.firstValue));
        widest = std::max(widest, painter.fontMetrics().horizontalAdvance(labelOf(value, Qt::LeftEdge)));
    }
    const double line = painter.fontMetrics().height();
    const QPen plain = painter.pen();
    const auto choosePen = [&](const QString& title) {
        painter.setPen(plain);
        for (const NamedAxis& axis : worldAxes()) {
            if (!isOnPaper(painter) && title.startsWith(axis.name + " ")) painter.setPen(axis.colour);
        }
    };
    choosePen(acrossTitle);
    painter.drawText(QRectF(frame.left(), frame.bottom() + line + 6, frame.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, acrossTitle);
    choosePen(upTitle);
    // On the screen it keeps its place while the numbers change.
    const double left =
        frame.left() - (isOnPaper(painter) ? widest + line + 10 : plotMargins(painter.fontMetrics()).left() - 4);
    drawUpright(painter, QRectF(left, frame.top(), line, frame.height()), upTitle);
    painter.setPen(plain);
}

std::vector<double> drawValueAxis(QPainter& painter, Axis axis, const QRectF& frame, Qt::Edge edge,
                                  const QRectF& titleArea, const QString& title) {
    const double largest = std::max(std::abs(axis.firstValue), std::abs(axis.lastValue));
    const bool plain = largest == 0 || (largest >= 0.01 && largest < 1e5);
    const double unit = plain ? 1 : std::pow(10, std::floor(std::log10(largest)));
    drawUpright(painter, titleArea, plain ? title : QString("%1 × %2").arg(QString::number(unit, 'e', 0), title));
    axis.firstValue /= unit;
    axis.lastValue /= unit;
    return drawAxis(painter, axis, frame, edge);
}

void drawUpright(QPainter& painter, const QRectF& area, const QString& text) {
    painter.save();
    painter.translate(area.center());
    painter.rotate(-90);
    painter.drawText(QRectF(-area.height() / 2, -area.width() / 2, area.height(), area.width()),
                     Qt::AlignCenter | Qt::TextDontClip, text);
    painter.restore();
}

QMargins plotMargins(const QFontMetrics& metrics) {
    const int line = metrics.height();
    const int number = metrics.horizontalAdvance("-00.000") + 8;
    return {line + number + 4, line / 2 + 2, 3 * line + number, 2 * line + 8};
}

}  // namespace phantomscope::ui
