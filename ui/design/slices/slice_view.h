#pragma once

#include "ui/design/slices/slice_state.h"
#include "ui/views/shape_canvas.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// One section through the crosshair, computed from the shapes for each pixel of the screen.
class SliceView : public ShapeCanvas {
    Q_OBJECT

public:
    SliceView(const Editing& editing, SliceState& state, int normal);

    /// Its picture is that of the scene as it stands, or it is hidden.
    bool isCurrent() const { return worker_.isIdle(); }
    QSize sizeHint() const override { return {190, 160}; }

    QRect canvas() const override { return rect() - axisMargins_; }
    std::optional<QPointF> pixelOf(const gpu::Vec3& pointMm) const override;
    app::Ray rayAt(const QPointF& pixel) const override { return {placeAt(pixel), -screenAxes()[2], true}; }
    gpu::Mat3 screenAxes() const override;

protected:
    std::vector<std::size_t> shapesAt(const QPointF& pixel) const override;
    std::optional<Grip> gripAt(const QPointF& pixel) override;
    void navigateBy(const QPointF& pixels, bool shifts) override;
    void zoomBy(double factor, const QPointF& fixedPixel) override;
    void fit() override { state_.fit(); }
    void pointAt(const std::optional<QPointF>& pixel) override;
    void clickAt(const QPointF& pixel) override;
    void stepBy(const QPoint& step) override;
    void paintOver(QPainter& painter) override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// In logical pixels.
    app::SliceGrid grid() const { return state_.gridOf(normal_, canvas().size()); }
    gpu::Vec3 placeAt(const QPointF& pixel) const;
    /// The same, to about a pixel, so that its numbers are short.
    gpu::Vec3 roundPlaceAt(const QPointF& pixel) const;
    QFont smallFont() const;
    void measureAxes();
    void request();
    void drawCrosshair(QPainter& painter) const;
    void drawRay(QPainter& painter, const Segment& ray) const;
    void drawClipPlanes(QPainter& painter, const app::Shape& shape) const;

    SliceState& state_;
    int normal_;
    QMargins axisMargins_;
    std::shared_ptr<const gpu::Model> askedModel_;
    app::SliceGrid askedGrid_;
    app::SliceGrid shownGrid_;
    std::vector<float> values_;
    QImage picture_;  ///< Null when the values or the window have changed.
    QString failure_;
    LatestJobWorker worker_;
};

}  // namespace phantomscope::ui
