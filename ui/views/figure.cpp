#include "ui/views/figure.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QLocale>
#include <QSvgGenerator>

#include "app/base/errors.h"
#include "ui/views/marks.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

void paintPage(QPaintDevice& device, const FigureSnapshot& snapshot, const gpu::StopCheck& stop) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRect({}, snapshot.pixels), Qt::white);
    painter.scale(snapshot.pixelsPerUnit, snapshot.pixelsPerUnit);
    painter.setFont(paperFont());
    painter.setPen(Qt::black);
    painter.setBackground(Qt::white);
    snapshot.draw(painter, stop);
}

bool endsScale(const std::vector<Panel>& panels, std::size_t index) {
    return index + 1 == panels.size() || panels[index + 1].scale.window != panels[index].scale.window ||
           panels[index + 1].scale.map != panels[index].scale.map;
}

/// The room around each panel's picture.
QMargins marginsOf(const std::vector<Panel>& panels, std::size_t index, bool colourBar) {
    const QFontMetrics metrics(paperFont());
    QMargins margins = plotMargins(metrics);
    margins.setTop(metrics.height() + 10);
    if (!colourBar || !endsScale(panels, index)) margins.setRight(metrics.height());
    return margins;
}

/// The room that is not pictures, and the pictures' joint width for a height of 1.
std::pair<QSizeF, double> layoutOf(const std::vector<Panel>& panels, bool colourBar) {
    QSizeF trim;
    double aspect = 0;
    for (std::size_t index = 0; index < panels.size(); ++index) {
        const QMargins margins = marginsOf(panels, index, colourBar);
        trim = QSizeF(std::max(trim.width(), 0.0) + margins.left() + margins.right(), margins.top() + margins.bottom());
        aspect += panels[index].aspect;
    }
    return {trim, aspect};
}

void paintPanel(QPainter& painter, const QRectF& frame, const Panel& panel, bool scaleBar, const gpu::StopCheck& stop) {
    const QRect pixels = painter.transform().mapRect(frame).toRect();
    const QImage picture = panel.picture(pixels.size().expandedTo({1, 1}), panel.scale, stop);
    // Cells are averaged when they shrink, and stay square when they grow.
    const bool shrinks = picture.width() > pixels.width() || picture.height() > pixels.height();
    painter.save();
    painter.resetTransform();
    painter.drawImage(pixels.topLeft(), picture.scaled(pixels.size(), Qt::IgnoreAspectRatio,
                                                       shrinks ? Qt::SmoothTransformation : Qt::FastTransformation));
    painter.restore();
    // Under the picture, beside the axis's title.
    if (scaleBar && panel.isLength)
        drawScaleBar(painter, frame.bottomRight() + QPointF(0, painter.fontMetrics().height() + 6), frame.width(),
                     (panel.rightMm - panel.leftMm) / frame.width());
    painter.setPen(QPen(Qt::black, 0.8));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(frame);
    drawAxes(painter, frame, {panel.leftMm, panel.rightMm, frame.left(), frame.right()},
             {panel.bottomMm, panel.topMm, frame.bottom(), frame.top()}, panel.acrossTitle, panel.upTitle);
    painter.drawText(QRectF(frame.left(), frame.top() - 4, frame.width(), 0),
                     Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip, panel.title);
}

void paintPanels(QPainter& painter, const QRectF& page, std::vector<Panel> all, const FigureStyle& style,
                 const gpu::StopCheck& stop) {
    if (all.front().findWindow) {
        const app::GreyWindow window = all.front().findWindow(stop);
        for (Panel& panel : all) panel.scale.window = window;
    }
    const auto [trim, aspect] = layoutOf(all, style.colourBar);
    const double height =
        std::max(std::min(page.height() - trim.height(), (page.width() - trim.width()) / aspect), 1.0);
    QPointF corner = page.center() - QPointF(trim.width() + aspect * height, trim.height() + height) / 2;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const QMargins margins = marginsOf(all, index, style.colourBar);
        const QRectF frame(corner + QPointF(margins.left(), margins.top()), QSizeF(all[index].aspect * height, height));
        paintPanel(painter, frame, all[index], style.scaleBar, stop);
        if (style.colourBar && endsScale(all, index)) drawColourBar(painter, frame, all[index].scale);
        corner.setX(frame.right() + margins.right());
    }
}

Plot filledPlotOf(const PlotWidget& widget) {
    Plot plot = widget.plot();
    if (plot.curves.empty() || plot.curves.front().samples.empty())
        throw app::InputError("{}", plot.whyEmpty.toStdString());
    plot.cursor.reset();
    if (!plot.fullValueTitle.isEmpty()) plot.valueTitle = plot.fullValueTitle;
    return plot;
}

}  // namespace

QFont paperFont() {
    QFont font = QGuiApplication::font();
    font.setPixelSize(13);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

FigureSnapshot snapshotOf(const Figure& figure, const FigureStyle& style) {
    const double scale = std::sqrt(style.pixels.width() * 1.0 * style.pixels.height() / figure.pageArea);
    Drawing draw = figure.capture(QRectF({}, QSizeF(style.pixels) / scale), style);
    return {figure.name, figure.metadata(), style.pixels, scale, std::move(draw)};
}

const QPalette& paperPalette() {
    static const QPalette paper = [] {
        QPalette colours(Qt::white, Qt::white);
        colours.setColor(QPalette::Base, Qt::white);
        colours.setColor(QPalette::AlternateBase, Qt::white);
        colours.setColor(QPalette::Mid, QColor(0xDDDDDD));
        colours.setColor(QPalette::Dark, Qt::black);
        colours.setColor(QPalette::PlaceholderText, Qt::black);
        return colours;
    }();
    return paper;
}

QImage pictureOf(const FigureSnapshot& snapshot, const gpu::StopCheck& stop) {
    QImage picture(snapshot.pixels, QImage::Format_RGB32);
    if (picture.isNull()) throw app::MachineError("there is not enough memory for so large a picture");
    paintPage(picture, snapshot, stop);
    constexpr int dotsPerMetreAt300Dpi = 11811;
    picture.setDotsPerMeterX(dotsPerMetreAt300Dpi);
    picture.setDotsPerMeterY(dotsPerMetreAt300Dpi);
    picture.setText("Description", toQt(snapshot.metadata));
    return picture;
}

std::string pngOf(const QImage& picture) {
    QBuffer png;
    if (!picture.save(&png, "PNG")) throw app::MachineError("cannot encode the picture");
    return png.data().toStdString();
}

QByteArray svgOf(const FigureSnapshot& snapshot) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(300);
    svg.setSize(snapshot.pixels);
    svg.setViewBox(QRect({}, snapshot.pixels));
    // Older versions of Qt write these two as they are, and newer ones escape them, so they are filled in afterwards.
    svg.setTitle("TITLE");
    svg.setDescription("DESCRIPTION");
    paintPage(svg, snapshot, {});
    const auto element = [](const QByteArray& tag, const QString& text) {
        return QByteArray("<" + tag + ">" + text.toHtmlEscaped().toUtf8() + "</" + tag + ">");
    };
    return QByteArray(buffer.data())
        .replace(element("title", "TITLE"), element("title", snapshot.name))
        .replace(element("desc", "DESCRIPTION"), element("desc", toQt(snapshot.metadata)));
}

Figure figureOfPanels(const QString& name, const QString& tag, const std::function<std::vector<Panel>()>& panels) {
    const auto capture = [panels](const QRectF& page, const FigureStyle& style) -> Drawing {
        return [all = panels(), page, style](QPainter& painter, const gpu::StopCheck& stop) {
            paintPanels(painter, page, all, style, stop);
        };
    };
    // The pictures' height at which they and their margins just fill the page's area.
    const std::vector<Panel> all = panels();
    const double pageArea = Figure().pageArea * (1 + 0.4 * static_cast<double>(all.size() - 1));
    const auto [trim, aspect] = layoutOf(all, true);
    const double half = (trim.width() + aspect * trim.height()) / 2;
    const double height = (std::sqrt(half * half + aspect * (pageArea - trim.width() * trim.height())) - half) / aspect;
    return {name, tag, (trim.width() + aspect * height) / (trim.height() + height), capture, {}, {}, pageArea};
}

Figure figureOfPlot(const QString& name, const QString& tag, const PlotWidget& widget,
                    const std::function<QStringList()>& columns) {
    const auto capture = [&widget](const QRectF& page, const FigureStyle& /*style*/) -> Drawing {
        return [plot = filledPlotOf(widget), page](QPainter& painter, const gpu::StopCheck& /*stop*/) {
            QMargins margins = plotMargins(painter.fontMetrics());
            margins.setRight(2 * painter.fontMetrics().height());
            drawPlot(painter, page.marginsRemoved(margins), plot, paperPalette());
        };
    };
    const auto table = [&widget, columns] {
        const Plot plot = filledPlotOf(widget);
        QString text = columns().join(',') + '\n';
        // Curves that have other places than the first get rows of their own.
        const QPolygonF& first = plot.curves.front().samples;
        const auto isAligned = [&](const Curve& curve) {
            return std::ranges::equal(curve.samples, first, {}, &QPointF::x, &QPointF::x);
        };
        std::vector<bool> aligned;
        std::ranges::transform(plot.curves, std::back_inserter(aligned), isAligned);
        for (qsizetype row = 0; row < first.size(); ++row) {
            text += formatNumber(first[row].x(), 12);
            for (const Curve& curve : plot.curves)
                text +=
                    ',' + (aligned[&curve - plot.curves.data()] ? formatNumber(curve.samples[row].y(), 9) : QString());
            text += '\n';
        }
        for (qsizetype index = 1; index < std::ssize(plot.curves); ++index) {
            for (const QPointF& sample : aligned[index] ? QPolygonF() : plot.curves[index].samples)
                text += formatNumber(sample.x(), 12) + QString(index + 1, ',') + formatNumber(sample.y(), 9) +
                        QString(std::ssize(plot.curves) - index - 1, ',') + '\n';
        }
        return text.toStdString();
    };
    return {name, tag, 2, capture, {}, table};
}

}  // namespace phantomscope::ui
