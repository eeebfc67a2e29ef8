#pragma once

#include <QMenu>
#include <QWidget>

#include "ui/views/handle_drag.h"

namespace phantomscope::ui {

/// What the panes that edit shapes share.
struct Editing {
    Editor& editor;
    QAction* snap;  ///< Checked while drags snap.
    QMenu* menu;    ///< For a right click.
    QAction* fitScanner;
};

/// A pane in which shapes are picked and dragged. It takes the mouse and the keys, and draws the handles while
/// the pointer is in it.
class ShapeCanvas : public QWidget, public Viewpoint {
    Q_OBJECT

public:
    /// The part of the widget that shows the picture.
    virtual QRect canvas() const { return rect(); }
    std::vector<Handle> handles() const { return handlesOf(editor_, *this); }

protected:
    /// Something else that can be dragged, such as the source.
    struct Grip {
        std::function<void(const QPointF&)> dragTo;
        std::function<void()> cancel;
        QString toolTip;
    };

    /// `flat` is a 2D pane. There a drag on a shape moves it.
    ShapeCanvas(const Editing& editing, bool flat);

    Editor& editor() const { return editor_; }
    /// Draws `paintOver` and the handles again.
    void updateMarks() { overlay_->update(); }

    /// In the order in which clicks reach them.
    virtual std::vector<std::size_t> shapesAt(const QPointF& pixel) const;
    virtual std::optional<Grip> gripAt(const QPointF& /*pixel*/) { return std::nullopt; }
    /// A drag that grabbed nothing. `shifts` asks for a pan, in a pane where that is not the usual.
    virtual void navigateBy(const QPointF& pixels, bool shifts) = 0;
    virtual void zoomBy(double factor, const QPointF& fixedPixel) = 0;
    virtual void fit() = 0;
    /// Nothing once the pointer has left.
    virtual void pointAt(const std::optional<QPointF>& /*pixel*/) {}
    virtual void clickAt(const QPointF& /*pixel*/) {}
    /// An arrow key with nothing selected.
    virtual void stepBy(const QPoint& /*step*/) {}
    virtual void paintOver(QPainter& /*painter*/) {}

    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Overlay;

    struct Press {
        Qt::MouseButton button;
        QPointF start, last;
        bool moved = false;
        std::optional<HandleDrag> drag;
        std::optional<Grip> grip;
        QString readout;
    };

    QPointF onCanvas(const QPointF& point) const { return point - canvas().topLeft(); }
    std::vector<std::size_t> shownShapesAt(const QPointF& pixel) const;
    /// Each of these shapes, after the groups that it lies in.
    std::vector<app::Indices> withGroups(const std::vector<std::size_t>& hits) const;
    bool repeatsLastClick(const QPointF& pixel) const;
    void hover(const std::optional<QPointF>& pixel);
    void pick(const QPointF& pixel, Qt::KeyboardModifiers modifiers);
    /// Selects what a drag from here should move. False if there is nothing.
    bool grabShapeAt(const QPointF& pixel);
    void beginDrag();
    void dragHandle(const QPointF& pixel, Qt::KeyboardModifiers modifiers);
    void cancelPress();
    void nudge(const gpu::Vec3& steps, bool repeats);
    void paintHandles(QPainter& painter) const;

    Editor& editor_;
    Editing editing_;
    bool flat_;
    QWidget* overlay_;
    std::optional<Press> press_;
    std::optional<QPointF> pointer_;
    std::optional<Handle> hovered_;
    std::optional<QPointF> lastClick_;
    Gesture nudging_ = 0;
};

}  // namespace phantomscope::ui
