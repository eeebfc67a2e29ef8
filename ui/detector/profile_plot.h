#pragma once

#include <QWidget>

#include "ui/detector/view_state.h"

namespace phantomscope::ui {

/// The visible part of the row or column through the cursor, as a graph. A row lines up with the image above it.
class ProfilePlot : public QWidget {
    Q_OBJECT

public:
    explicit ProfilePlot(ViewState& state);

    /// Millimetres along the line, and the quantity shown. Empty while there is no exact picture.
    QPolygonF samples() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawCurve(QPainter& painter, const QPolygonF& samples, const Axis& along, const QRectF& frame) const;

    ViewState& state_;
};

}  // namespace phantomscope::ui
