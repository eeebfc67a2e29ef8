#pragma once

#include "ui/learn/reconstruction_state.h"
#include "ui/views/figure.h"

namespace phantomscope::ui {

/// The truth, the reconstruction and their difference side by side, and where there is room their profiles.
class ReconstructionView : public QWidget {
    Q_OBJECT

public:
    explicit ReconstructionView(const ReconstructionState& state);

    Figure figure() const;
    /// The values at the pixel under the pointer. Empty if there is none.
    QString probe() const;

Q_SIGNALS:
    void probeChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// The truth, the result, and the difference unless there is no filter.
    std::vector<Panel> panels() const;
    double barRoom() const;
    std::array<QRectF, 3> frames() const;
    /// Along x in a level slice, and up an upright one.
    Plot profiles() const;
    void drawMarks(QPainter& painter, const QRectF& frame, bool field) const;

    const ReconstructionState& state_;
    std::optional<QPoint> pixel_;
};

}  // namespace phantomscope::ui
