#pragma once

#include <QWidget>

#include "ui/check/check_state.h"

namespace phantomscope::ui {

/// One picture with its axes and colour bar, in the zoom and with the cursor that all of them share.
class CompareView : public QWidget {
    Q_OBJECT

public:
    struct Layer {
        QString title;
        ColourScale scale;
        QImage picture;
    };

    CompareView(CheckState& state, const QString& name);

    /// A second layer covers the first from the cursor's column rightward. With none, the view says why it is empty.
    void setLayers(std::vector<Layer> layers);
    const std::vector<Layer>& layers() const { return layers_; }
    QRect canvas() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { state_.fit(); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    void drawCells(QPainter& painter, const QImage& picture) const;

    CheckState& state_;
    std::vector<Layer> layers_;
    QPointF lastDrag_;
};

}  // namespace phantomscope::ui
