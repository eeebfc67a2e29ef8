#pragma once

#include "ui/views/image_overlay.h"
#include "ui/views/shape_canvas.h"

namespace phantomscope::ui {

/// The image with its millimetre axes and colour bar. A shadow that is dragged moves its shape parallel to the
/// detector.
class DetectorView : public ShapeCanvas {
    Q_OBJECT

public:
    DetectorView(const Editing& editing, ViewState& state);

    ImageSurface& surface() const { return *surface_; }

    QRect canvas() const override;
    std::optional<QPointF> pixelOf(const gpu::Vec3& pointMm) const override;
    app::Ray rayAt(const QPointF& pixel) const override;
    gpu::Mat3 screenAxes() const override;
    std::array<NamedAxis, 3> handleAxes() const override;

protected:
    void navigateBy(const QPointF& pixels, bool /*shifts*/) override { state_.panBy(pixels); }
    void zoomBy(double factor, const QPointF& fixedPixel) override { state_.zoomBy(factor, fixedPixel); }
    void fit() override { state_.fit(); }
    void pointAt(const std::optional<QPointF>& pixel) override;
    void clickAt(const QPointF& pixel) override;
    void stepBy(const QPoint& step) override { state_.chooseCell(state_.cursor() + step); }
    void paintOver(QPainter& painter) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void redraw();

    ViewState& state_;
    ImageSurface* surface_;
    ImageOverlay* overlay_;
};

}  // namespace phantomscope::ui
