// The two things that the panes draw in the phantom for the user's orientation. Neither is part of the scene.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <QObject>

#include "gpu/geometry.h"

namespace phantomscope::ui {

/// The point where the three slices meet.
class Crosshair : public QObject {
    Q_OBJECT

public:
    const gpu::Vec3& pointMm() const { return pointMm_; }
    void moveTo(const gpu::Vec3& pointMm) {
        if (std::exchange(pointMm_, pointMm) != pointMm) Q_EMIT moved();
    }
    void moveTo(int axis, double placeMm) {
        gpu::Vec3 pointMm = pointMm_;
        pointMm[axis] = std::clamp(placeMm, -1e7, 1e7);
        moveTo(pointMm);
    }

Q_SIGNALS:
    void moved();

private:
    gpu::Vec3 pointMm_{};
};

using Segment = std::array<gpu::Vec3, 2>;

/// The ray that the Learn workspace is examining, which the 3D view and the slices draw.
class MarkedRay : public QObject {
    Q_OBJECT

public:
    const std::optional<Segment>& segment() const { return segment_; }
    void mark(const std::optional<Segment>& segment) {
        if (std::exchange(segment_, segment) != segment) Q_EMIT changed();
    }

Q_SIGNALS:
    void changed();

private:
    std::optional<Segment> segment_;
};

}  // namespace phantomscope::ui
