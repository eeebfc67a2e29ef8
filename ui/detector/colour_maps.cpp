#include "ui/detector/colour_maps.h"

#include <QObject>
#include <algorithm>
#include <cmath>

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

}  // namespace phantomscope::ui
