#pragma once

#include "ui/learn/reconstruction_state.h"
#include "ui/views/figure.h"

namespace phantomscope::ui {

/// The truth, the reconstruction or their difference, alone or side by side, and where there is room their profiles.
/// The wheel zooms, and a drag pans.
class ReconstructionView : public QWidget {
    Q_OBJECT

public:
    explicit ReconstructionView(ReconstructionState& state);

    Figure figure() const;
    /// The values at the pixel under the pointer. Empty if there is none.
    QString probe() const;
    /// Keeps the point under the pointer in its place, or without one the middle.
    void zoomBy(double factor);
    void fit();

    /// The frame of the result, or else of the one picture, and the map into it from millimetres. There must be a
    /// slice.
    std::pair<QRectF, QTransform> mainFrame() const;

Q_SIGNALS:
    void probeChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// Those that are chosen. Without a filter there is no difference.
    std::vector<Panel> panels() const;
    double barRoom() const;
    std::vector<QRectF> frames() const;
    /// Asks for as many pixels as a frame has on the screen.
    void suitPixels();
    /// From the slice's millimetres to a frame. There must be a slice.
    QTransform mapInto(const QRectF& frame) const;
    void panBy(const QPointF& pixels);
    void pointAt(const QPointF& pixel);
    /// The pixel of the slice that is nearest to the pointer, or to the middle.
    QPoint probedPixel() const;
    /// Along x in a level slice, and up an upright one.
    Plot profiles() const;
    void drawPanel(QPainter& painter, const Panel& panel, const QRectF& frame, bool isFirst) const;

    ReconstructionState& state_;
    std::optional<QPointF> pointerMm_;
    QPointF lastPixel_;
};

}  // namespace phantomscope::ui
