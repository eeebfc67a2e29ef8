#pragma once

#include <QAction>
#include <QPoint>
#include <QRectF>
#include <optional>

#include "app/scene/scene.h"
#include "ui/widgets/axis.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

/// Which part of a detector is in view, and which cell is probed. A picture, its axes and its profile all draw from
/// this. Pixels are the canvas's logical ones, and millimetres run right and up from the detector's centre.
class DetectorFrame : public QObject {
    Q_OBJECT

public:
    virtual gpu::Detector detector() const = 0;

    void setCanvasSize(const QSizeF& size);
    /// Where the whole detector lies on the canvas.
    QRectF detectorRect() const;
    /// A very thin detector is drawn thicker than it is.
    bool isStretched() const;
    Axis acrossAxis() const;
    Axis upAxis() const;
    QPointF pixelOf(const app::Pair& mm) const { return {acrossAxis().pixelOf(mm[0]), upAxis().pixelOf(mm[1])}; }
    QRectF rectOfCell(const QPoint& cell) const;
    std::optional<QPoint> cellAt(const QPointF& pixel) const;
    gpu::CellBox visibleCells() const;
    QPointF millimetresOf(const QPoint& cell) const;

    void fit();
    void zoomBy(double factor, const QPointF& fixedPixel);
    void zoomBy(double factor) { zoomBy(factor, QRectF({}, canvas_).center()); }
    void panBy(const QPointF& pixels);

    /// The probed cell, as (column, row). It stays where the pointer last was, and starts at the centre.
    QPoint cursor() const;
    void setCursor(const QPoint& cell);
    /// Probes the cell under a pixel, if there is one.
    void pointAt(const QPointF& pixel);

    /// The visible part of the row or column through the cursor.
    gpu::CellBox cellsOfProfile(bool alongRow) const;
    /// Pairs those cells' values with their millimetres along the line.
    QPolygonF samplesOfProfile(bool alongRow, const std::vector<double>& values) const;
    /// All of their plot but its curves.
    Plot emptyProfile(bool alongRow) const;

Q_SIGNALS:
    void transformChanged();
    void cursorChanged();

protected:
    /// Fits, and returns the cursor to the centre.
    void startOver();

private:
    QSizeF fittedSize() const;
    void keepInSight();

    QSizeF canvas_{1, 1};
    double zoom_ = 1;           ///< 1 fits the canvas.
    QPointF center_{0.5, 0.5};  ///< What is at the canvas's centre, as a share of the detector from its top left.
    std::optional<QPoint> cursor_;
};

/// Zoom out, zoom in, fit, and one cell to a pixel, for whichever frame is in view.
QList<QAction*> makeZoomActions(QWidget* window, const std::function<DetectorFrame&()>& frame);

}  // namespace phantomscope::ui
