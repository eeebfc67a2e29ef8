#include "ui/widgets/viewpoint.h"

#include <QObject>
#include <algorithm>
#include <cmath>

namespace phantomscope::ui {

const std::array<NamedAxis, 3>& worldAxes() {
    // Middle tones, which show on black, on white and on both themes.
    static const std::array<NamedAxis, 3> axes{NamedAxis{{1, 0, 0}, "x", QColor(0xE5544B)},
                                               NamedAxis{{0, 1, 0}, "y", QColor(0x2FA84F)},
                                               NamedAxis{{0, 0, 1}, "z", QColor(0x3F8CF2)}};
    return axes;
}

QString sliceNameOf(int normal) {
    return std::array{QObject::tr("Sagittal"), QObject::tr("Coronal"), QObject::tr("Axial")}.at(normal);
}

QPointF Viewpoint::pixelsAlong(const gpu::Vec3& direction, const gpu::Vec3& atMm) const {
    constexpr double stepMm = 1e-3;
    const auto from = pixelOf(atMm);
    const auto to = pixelOf(atMm + stepMm * direction);
    return from && to ? (*to - *from) / stepMm : QPointF();
}

double Viewpoint::mmPerPixelAt(const gpu::Vec3& pointMm) const {
    const double pixels = lengthOf(pixelsAlong(screenAxes()[0], pointMm));
    return pixels > 0 ? 1 / pixels : 1;
}

double Viewpoint::gridMmAt(const gpu::Vec3& pointMm) const {
    return std::pow(10, std::clamp(std::floor(std::log10(5 * mmPerPixelAt(pointMm))), -6.0, 5.0));
}

}  // namespace phantomscope::ui
