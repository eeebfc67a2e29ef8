#pragma once

#include <QWidget>

#include "ui/detector/image_overlay.h"

namespace phantomscope::ui {

/// The image with its millimetre axes and colour bar. It takes the mouse and keys that zoom, pan and probe.
class DetectorView : public QWidget {
    Q_OBJECT

public:
    explicit DetectorView(ViewState& state);

    ImageSurface& surface() const { return *surface_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void drawColourBar(QPainter& painter) const;
    void redraw();
    QPointF onCanvas(const QPointF& point) const { return point - surface_->pos(); }

    ViewState& state_;
    ImageSurface* surface_;
    ImageOverlay* overlay_;
    QPointF lastDrag_;
};

}  // namespace phantomscope::ui
