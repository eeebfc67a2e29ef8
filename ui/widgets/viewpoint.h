#pragma once

#include <QColor>
#include <QPointF>
#include <QString>
#include <array>
#include <optional>

#include "app/scene/detector_rays.h"

namespace phantomscope::ui {

struct NamedAxis {
    gpu::Vec3 direction;
    QString name;
    QColor colour;
};

/// x, y and z, with the names and colours that they have in every pane.
const std::array<NamedAxis, 3>& worldAxes();

/// "Sagittal", "Coronal" or "Axial", for a slice across that axis.
QString sliceNameOf(int normal);

/// How a pane sees the world. Pixels are the logical ones of its canvas.
class Viewpoint {
public:
    virtual ~Viewpoint() = default;

    /// Nothing for a point behind the viewer.
    virtual std::optional<QPointF> pixelOf(const gpu::Vec3& pointMm) const = 0;
    virtual app::Ray rayAt(const QPointF& pixel) const = 0;
    /// The columns are right, up, and toward the viewer. A free drag keeps to the plane of the first two.
    virtual gpu::Mat3 screenAxes() const = 0;
    /// Those along which the handles move, and about which they turn.
    virtual std::array<NamedAxis, 3> handleAxes() const { return worldAxes(); }

    /// Pixels for each millimetre along a unit vector, at a point.
    QPointF pixelsAlong(const gpu::Vec3& direction, const gpu::Vec3& atMm) const;
    double mmPerPixelAt(const gpu::Vec3& pointMm) const;
    /// The power of ten that a drag snaps to, which is a few pixels at most.
    double gridMmAt(const gpu::Vec3& pointMm) const;
};

inline double lengthOf(const QPointF& vector) {
    return std::hypot(vector.x(), vector.y());
}

}  // namespace phantomscope::ui
