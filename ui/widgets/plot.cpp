#include "ui/widgets/plot.h"

#include <QGuiApplication>
#include <QPaintEngine>
#include <algorithm>
#include <limits>

#include "app/base/grey_window.h"
#include "ui/widgets/axis.h"

namespace phantomscope::ui {
namespace {

void drawCurve(QPainter& painter, const Curve& curve, const Axis& along, const Axis& values, double sampleWidth) {
    const double stepPixels = along.pixelOf(sampleWidth) - along.pixelOf(0);
    QPolygonF line;
    for (const QPointF& sample : curve.samples) {
        if (!std::isfinite(sample.y())) continue;
        const QPointF point(along.pixelOf(sample.x()), values.pixelOf(sample.y()));
        if (std::abs(stepPixels) > 4) {
            line << point - QPointF(stepPixels / 2, 0) << point + QPointF(stepPixels / 2, 0);
        } else {
            line << point;
        }
    }
    painter.setPen(QPen(curve.colour, 3.5 * curve.width, Qt::SolidLine, Qt::RoundCap));
    if (curve.hasDots) painter.drawPoints(line);
    painter.setPen(QPen(curve.colour, curve.width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (painter.paintEngine()->type() == QPaintEngine::SVG) {
        painter.drawPolyline(line);
        return;
    }
    // Separate lines, since Qt strokes one long antialiased path far more slowly.
    painter.setPen(QPen(curve.colour, curve.width));
    for (qsizetype i = 1; i < line.size(); ++i) painter.drawLine(line[i - 1], line[i]);
}

void drawLegend(QPainter& painter, const QRectF& frame, const std::vector<Curve>& curves) {
    QPointF corner = frame.topLeft() + QPointF(6, 2);
    for (const Curve& curve : curves) {
        painter.setPen(curve.colour);
        painter.drawText(QRectF(corner, frame.bottomRight()), curve.name);
        corner.rx() += painter.fontMetrics().horizontalAdvance(curve.name + "   ");
    }
}

}  // namespace

void drawPlot(QPainter& painter, const QRectF& frame, const Plot& plot, const QPalette& palette) {
    const Axis along{plot.first, plot.last, frame.left(), frame.right()};
    const double line = painter.fontMetrics().height();
    const double inset = painter.testRenderHint(QPainter::Antialiasing) ? 0 : 1;
    painter.setPen(palette.color(QPalette::Dark));
    painter.setBrush(palette.base());
    painter.drawRect(frame.adjusted(-inset, -inset, 0, 0));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(palette.color(QPalette::PlaceholderText));
    drawAxis(painter, along, frame, Qt::BottomEdge);
    painter.drawText(QRectF(frame.left(), frame.bottom() + line + 6, frame.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, plot.title);

    double least = std::numeric_limits<double>::infinity();
    double greatest = -least;
    for (const Curve& curve : plot.curves) {
        for (const QPointF& sample : curve.samples) {
            if (!std::isfinite(sample.y())) continue;
            least = std::min(least, sample.y());
            greatest = std::max(greatest, sample.y());
        }
    }
    if (least > greatest) {
        painter.drawText(frame, Qt::AlignCenter | Qt::TextWordWrap, plot.whyEmpty);
        return;
    }
    const app::GreyWindow range = app::automaticWindow(plot.fromZero ? 0 : least, greatest);
    const Axis values{range.black, range.white, frame.bottom() - 5,
                      frame.top() + 5 + (plot.curves.size() > 1 ? line : 0)};
    const QRectF titleArea(frame.left() + 4 - plotMargins(painter.fontMetrics()).left(), frame.top(), line,
                           frame.height() + line);
    const std::vector<double> gridLines =
        drawValueAxis(painter, values, frame, Qt::LeftEdge, titleArea, plot.valueTitle);
    painter.save();
    painter.setClipRect(frame);
    painter.setPen(palette.color(QPalette::Mid));
    for (const double y : gridLines) painter.drawLine(QLineF(frame.left(), y, frame.right(), y));
    if (plot.cursor) {
        painter.setPen(palette.color(QPalette::Dark));
        painter.drawLine(QLineF(along.pixelOf(*plot.cursor), frame.top(), along.pixelOf(*plot.cursor), frame.bottom()));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Curve& curve : plot.curves) drawCurve(painter, curve, along, values, plot.sampleWidth);
    if (plot.curves.size() > 1) drawLegend(painter, frame, plot.curves);
    painter.restore();
}

PlotWidget::PlotWidget(const QString& name, bool underPicture) : underPicture_(underPicture) {
    setAccessibleName(name);
    setMinimumHeight(7 * fontMetrics().height());
}

QRectF PlotWidget::frame() const {
    QMargins margins = plotMargins(fontMetrics());
    if (!underPicture_) margins.setRight(fontMetrics().height());
    return rect() - margins;
}

void PlotWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawPlot(painter, frame(), plot(), QGuiApplication::palette());
}

}  // namespace phantomscope::ui
