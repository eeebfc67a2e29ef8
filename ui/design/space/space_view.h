#pragma once

#include "ui/design/space/camera.h"
#include "ui/render/gl_surface.h"
#include "ui/views/shape_canvas.h"
#include "ui/views/view_state.h"

namespace phantomscope::ui {

/// The phantom in its scanner, in 3D. A drag orbits, unless it starts on a handle or on the source.
class SpaceView : public ShapeCanvas {
    Q_OBJECT

public:
    enum class Sight : std::uint8_t { Beam, Phantom, Scan, AlongX, AlongY, AlongZ, Source };

    /// Its actions are also put in `menu`.
    SpaceView(const Editing& editing, ViewState& state, QMenu* menu);

    /// The controls that go in the pane's title bar.
    QList<QAction*> tools() const { return tools_; }
    GlSurface& surface() const { return *surface_; }
    void look(Sight sight);
    Camera cameraFor(const QSizeF& size) const;

    std::optional<QPointF> pixelOf(const gpu::Vec3& pointMm) const override { return camera().pixelOf(pointMm); }
    app::Ray rayAt(const QPointF& pixel) const override { return camera().rayAt(pixel); }
    gpu::Mat3 screenAxes() const override { return camera().axes; }

protected:
    std::optional<Grip> gripAt(const QPointF& pixel) override;
    void navigateBy(const QPointF& pixels, bool shifts) override;
    void zoomBy(double factor, const QPointF& fixedPixel) override;
    void fit() override;
    void stepBy(const QPoint& step) override { navigateBy(-10 * step, false); }
    void paintOver(QPainter& painter) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    Camera camera() const { return cameraFor(size()); }
    void addActions(QMenu* menu);
    /// Starts an orbit from where the source is.
    void leaveSource();
    void redraw();

    ViewState& state_;
    QAction* snap_;
    GlSurface* surface_;
    QList<QAction*> tools_;
    Sight sight_ = Sight::Phantom;
    Orbit orbit_;
    double sourceZoom_ = 1;
    bool framed_ = true;  ///< Until the user moves the camera, it keeps its sight in the picture.
    bool shown_ = false;
    app::Scanner framedScanner_;
};

}  // namespace phantomscope::ui
