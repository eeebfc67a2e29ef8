#pragma once

#include <QLineF>
#include <QMatrix4x4>
#include <QSizeF>
#include <vector>

#include "ui/widgets/viewpoint.h"

namespace phantomscope::ui {

/// Looks at a target from along the third of its axes.
struct Camera final : Viewpoint {
    gpu::Vec3 targetMm{};
    gpu::Mat3 axes{1};
    double halfSpanMm = 100;  ///< Half of the picture's shorter side, at the target.
    double nearness = 0;      ///< One over the distance to the target. 0 is orthographic.
    QSizeF size{1, 1};

    double mmPerPixel() const { return 2 * halfSpanMm / std::min(size.width(), size.height()); }
    std::optional<QPointF> pixelOf(const gpu::Vec3& pointMm) const override;
    app::Ray rayAt(const QPointF& pixel) const override;
    gpu::Mat3 screenAxes() const override { return axes; }
    /// The part of a line that is in the picture.
    std::optional<QLineF> lineOf(const gpu::Vec3& fromMm, const gpu::Vec3& toMm) const;

    QMatrix4x4 clipFromWorld() const;
    /// A point with w = 1, or the direction toward the viewer with w = 0.
    QVector4D eye() const;
};

/// Where the user has put the camera. z is up.
struct Orbit {
    gpu::Vec3 targetMm{};
    double azimuthDeg = 0;
    double elevationDeg = 0;
    double halfSpanMm = 100;
    bool perspective = true;

    Camera cameraFor(const QSizeF& size) const;
    /// Moves the target and zooms, so that the points fill the picture.
    void frame(const std::vector<gpu::Vec3>& pointsMm, const QSizeF& size);
};

/// Sees what the source sees: each shape covers its own shadow.
Camera cameraAtSource(const gpu::Pose& pose, const gpu::Detector& detector, const QSizeF& size);

}  // namespace phantomscope::ui
