#pragma once

#include <QObject>
#include <QPoint>
#include <QRectF>
#include <optional>

#include "app/jobs/stack.h"
#include "app/queries/grey_window.h"
#include "ui/detector/axis.h"
#include "ui/detector/colour_maps.h"
#include "ui/render/live_texture.h"

namespace phantomscope::ui {

/// The user's choices on how the picture looks.
struct Look {
    app::Quantity quantity = app::Quantity::LineIntegral;
    int colourMap = 0;
    std::optional<app::GreyWindow> manualWindow;
    bool outline = true;
    bool profile = true;
    bool profileAlongRow = true;

    bool operator==(const Look&) const = default;
};

/// How the detector is being looked at: the look, the zoom and the cursor. The picture, its axes and the profile
/// all draw from this. Pixels are the canvas's logical ones, and millimetres run right and up from the detector's
/// centre.
class ViewState : public QObject {
    Q_OBJECT

public:
    ViewState(Document& document, LiveProjection& live, LiveTexture& texture);

    const Document& document() const { return document_; }
    LiveProjection& live() const { return live_; }
    LiveTexture& texture() const { return texture_; }
    gpu::Detector detector() const { return app::detectorOf(document_.scene().scanner); }

    const Look& look() const { return look_; }
    void setLook(const Look& look);
    template <class T, class Value>
    void set(T Look::*member, const Value& value) {
        Look changed = look_;
        changed.*member = value;
        setLook(changed);
    }
    /// A line integral as the chosen quantity.
    double shown(double lineIntegral) const;
    /// A line integral stands for half a photon where none arrived. A transmission below this is such a cell, and is 0.
    double darkness() const;
    app::GreyWindow greyWindow() const;
    ColourScale colourScale() const;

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

Q_SIGNALS:
    void lookChanged();
    void transformChanged();
    void cursorChanged();

private:
    QSizeF fittedSize() const;
    void keepInSight();

    Document& document_;
    LiveProjection& live_;
    LiveTexture& texture_;
    Look look_;
    QSizeF canvas_{1, 1};
    double zoom_ = 1;           ///< 1 fits the canvas.
    QPointF center_{0.5, 0.5};  ///< What is at the canvas's centre, as a share of the detector from its top left.
    std::optional<QPoint> cursor_;
};

}  // namespace phantomscope::ui
