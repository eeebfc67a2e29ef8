// The scanner as the 3D view draws it: its points in space, and its lines on the picture.
#pragma once

#include <QPainter>
#include <QPalette>

#include "app/scene/scan_geometry.h"
#include "ui/design/space/camera.h"

namespace phantomscope::ui {

/// The detector's bottom and top edges, in pairs from left to right. A flat one has two pairs.
std::vector<gpu::Vec3> ribsOf(const gpu::Pose& pose, const gpu::Detector& detector);

/// The same points, once round and back to the first.
std::vector<gpu::Vec3> borderOf(const gpu::Pose& pose, const gpu::Detector& detector);

/// Where the ray to a point on the detector is drawn from. A parallel beam starts as far out as a source would be.
gpu::Vec3 beamStartOf(const app::Scanner& scanner, const gpu::Pose& pose, const gpu::Vec3& onDetectorMm);

/// The source's knob. If the source is out of the picture, it lies on the central ray just inside the edge.
struct SourceKnob {
    QPointF pixel;
    double share;  ///< The share of the way from the detector's centre to the source.
};

std::optional<SourceKnob> sourceKnobOf(const Camera& camera, const app::Scanner& scanner, const gpu::Pose& pose);

/// The position in the scan at which the knob comes nearest to a pixel, without leaping far from `now`.
app::ScanPosition positionUnder(const QPointF& pixel, double share, const Camera& camera, const app::Scanner& scanner,
                                const app::ScanPosition& now, double stepDeg);

/// The axes, the trajectory, the field of view, the beam's edges, the detector's frame, and the knob at the source.
void drawScanner(QPainter& painter, const Camera& camera, const app::Scanner& scanner,
                 const app::ScanPosition& position, const QPalette& palette, bool withKnob = true);

/// Each clip plane as a square around its shape, with a tick toward the side that is cut away.
void drawClipPlanes(QPainter& painter, const Camera& camera, const app::Shape& shape);

}  // namespace phantomscope::ui
