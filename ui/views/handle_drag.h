#pragma once

#include "ui/views/handles.h"

namespace phantomscope::ui {

enum class Snap : std::uint8_t { Off, Fine, Coarse };

/// What a drag of one handle makes of the shapes that were selected when it began.
class HandleDrag {
public:
    HandleDrag(const Editor& editor, const Viewpoint& viewpoint, Handle handle, const QPointF& pressed);

    struct Step {
        app::ShapeEdit edit;
        QString readout;  ///< Such as "a 20 mm".
    };

    /// Nothing while the pointer's ray misses the plane of the drag.
    std::optional<Step> stepTo(const QPointF& pixel, Snap snap) const;
    const Handle& handle() const { return handle_; }
    QString undoText() const;

private:
    std::optional<gpu::Vec3> pointAt(const QPointF& pixel) const;
    /// Each of these changes the shapes, and returns the readout. A grid of 0 does not snap.
    QString move(app::Shapes& shapes, const gpu::Vec3& pulledMm, double gridMm) const;
    QString turn(app::Shapes& shapes, const gpu::Vec3& pointMm, double gridDeg) const;
    QString tilt(app::Shape& shape, const gpu::Vec3& pointMm, double gridDeg) const;
    QString resize(app::Shapes& shapes, double pulledMm, double gridMm) const;

    const Viewpoint& viewpoint_;
    Handle handle_;
    app::Indices places_;
    app::Shapes before_;
    gpu::Vec3 pivotMm_;
    gpu::Vec3 pivotAtRestMm_{};  ///< Moving shapes are shown elsewhere than they are stored.
    gpu::Mat3 screen_;
    double gridMm_;
    double reachMm_;
    gpu::Vec3 normal_;  ///< The normal of the plane through the pivot that the pointer moves on.
    std::optional<gpu::Vec3> grabbedMm_;
};

}  // namespace phantomscope::ui
