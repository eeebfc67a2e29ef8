#include "ui/widgets/colour_maps.h"

#include <QObject>
#include <algorithm>
#include <cmath>

#include "app/physics/materials.h"
#include "ui/widgets/axis.h"

namespace phantomscope::ui {
namespace {

/// Blends evenly spaced stops.
QImage ramp(const std::vector<QRgb>& stops) {
    QImage colours(256, 1, QImage::Format_RGBA8888);
    for (int shade = 0; shade < 256; ++shade) {
        const double place = shade / 255.0 * static_cast<double>(stops.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        const auto blend = [&](int (*channel)(QRgb)) {
            return qRound(
                std::lerp(channel(stops[below]), channel(stops[below + 1]), place - static_cast<double>(below)));
        };
        colours.setPixel(shade, 0, qRgb(blend(qRed), blend(qGreen), blend(qBlue)));
    }
    return colours;
}

}  // namespace

const std::vector<ColourMap>& colourMaps() {
    static const std::vector<ColourMap> maps{
        {QObject::tr("Grey"), ramp({0x000000, 0xFFFFFF})},
        {QObject::tr("Inverted"), ramp({0xFFFFFF, 0x000000})},
        {QObject::tr("Ember"), ramp({0x000000, 0x35105E, 0x8A2468, 0xD8483F, 0xF99B22, 0xFDF6B8})},
        {QObject::tr("Sea"), ramp({0x140A3C, 0x2A4488, 0x1F7F90, 0x2FB37C, 0x9AD84A, 0xFBF07A})},
        {QObject::tr("Blue–red"), ramp({0x1B3F9E, 0x7FA8E0, 0xF4F4F2, 0xEB9478, 0xA8171F})},
    };
    return maps;
}

app::GreyWindow ColourScale::labelledWindow() const {
    return inHu ? app::GreyWindow{app::huOf(window.black), app::huOf(window.white)} : window;
}

QImage ColourScale::paint(std::span<const float> values, int columns) const {
    const QImage colours = colourMaps().at(map).colours.convertToFormat(QImage::Format_RGB32);
    const auto* shades = reinterpret_cast<const QRgb*>(colours.constBits());
    QImage picture(columns, static_cast<int>(values.size() / columns), QImage::Format_RGB32);
    const double perUnit = 255 / (window.white - window.black);
    std::ranges::transform(values, reinterpret_cast<QRgb*>(picture.bits()), [&](double value) {
        const double shade = (value - window.black) * perUnit + 0.5;
        return std::isnan(shade) ? qRgb(255, 0, 255) : shades[static_cast<int>(std::clamp(shade, 0.0, 255.0))];
    });
    return picture;
}

void drawColourBar(QPainter& painter, const QRectF& frame, const ColourScale& scale, double room) {
    const double line = painter.fontMetrics().height();
    const QRectF bar(frame.right() + std::round(line * 0.7), frame.top(), std::round(line * 0.8), frame.height());
    painter.drawImage(bar, colourMaps().at(scale.map).colours.transformed(QTransform().rotate(-90)));
    const double titleLeft = frame.right() + (room > 0 ? room : plotMargins(painter.fontMetrics()).right()) - line - 6;
    const bool exact = painter.testRenderHint(QPainter::Antialiasing);
    drawValueAxis(
        painter,
        {scale.labelledWindow().black, scale.labelledWindow().white, bar.bottom() - (exact ? 0 : 1), bar.top()}, bar,
        Qt::RightEdge, QRectF(titleLeft, bar.top(), line, bar.height()), scale.title);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(exact ? bar : bar.adjusted(-1, -1, 0, 0));
}

}  // namespace phantomscope::ui
