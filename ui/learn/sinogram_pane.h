#pragma once

#include "app/reconstruction/sinogram.h"
#include "app/scan/backend.h"
#include "ui/views/figure.h"
#include "ui/views/view_state.h"
#include "ui/widgets/latest_job_worker.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The chosen row of the detector through the whole scan. Its cursor is the gantry's angle.
class SinogramPane : public WatchedPane {
    Q_OBJECT

public:
    SinogramPane(Editor& editor, ViewState& state, app::Backend backend);

    /// The controls that go in the pane's title bar.
    QWidget* tools() const { return tools_; }
    bool isSettled() const { return worker_.isIdle(); }
    bool hasPicture() const { return shown_ != nullptr; }
    /// Where an angle and a place across the detector are drawn. There must be a picture, as for the figure.
    QPointF pixelOf(double angleDeg, double acrossMm) const;
    Figure figure() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Request {
        std::shared_ptr<const gpu::Model> model;
        app::Scanner scanner;
        gpu::Exposure exposure;
        int row = 0;

        bool operator==(const Request&) const = default;
    };

    struct Result {
        Request request;
        app::SinogramAxis axis;
        std::vector<float> values;
        app::GreyWindow range;
    };

    /// Where a shape's centre casts its shadow, and whether the row's ray to there meets the shape.
    struct TracePoint {
        double angleDeg, acrossMm;
        bool inRow;
    };

    void request();
    void retrace();
    void turnTo(const app::SelectedView& view);
    QRectF frame() const;
    Axis angleAxis() const;
    Axis acrossAxis() const;
    /// The gantry's angle, brought into the scan by whole turns.
    double cursorDeg() const;
    ColourScale colourScale() const;
    QImage paintValues() const;
    void drawTraces(QPainter& painter) const;

    Editor& editor_;
    ViewState& state_;
    QWidget* tools_ = new QWidget;
    Request asked_;
    std::shared_ptr<const Result> shown_;
    QImage picture_;  ///< At the frame's size. Null when the values or the look have changed.
    std::vector<std::vector<TracePoint>> traces_;
    QString failure_;
    app::FallbackProjector projector_;
    LatestJobWorker worker_{600};
};

}  // namespace phantomscope::ui
