#pragma once

#include "ui/measure/measure_state.h"

#include <QWidget>

namespace phantomscope::ui {

/// A picture that can be measured.
struct MeasuredPicture {
    struct Sight {
        app::PicturePlace place;
        QRectF frame;  ///< In the pane.
        QTransform pixelsFromMm;
    };

    QWidget* pane;
    /// Nothing while it has no picture.
    std::function<std::optional<Sight>()> sight;
    std::function<app::GreyWindow()> window;
    std::function<void(const app::GreyWindow&)> setWindow;
};

/// Lies over a pane. It draws the measurements on that picture, and takes the drags that make or move one, or that
/// set the level and the width. All other input goes on to the pane.
class MeasureLayer : public QWidget {
public:
    MeasureLayer(MeasureState& state, MeasuredPicture picture);

protected:
    bool eventFilter(QObject* pane, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    using Sight = MeasuredPicture::Sight;
    struct Grab {
        std::size_t measurement;
        std::optional<std::size_t> point;  ///< Nothing moves it whole.
    };
    struct Drag {
        QPointF start;
        app::Measurements before;
        std::optional<Grab> grab;               ///< Nothing sets the grey window.
        std::optional<app::Measurement> fresh;  ///< One that this drag makes.
        app::GreyWindow window;
        Gesture gesture = newGesture();
    };

    std::optional<Grab> grabAt(const QPointF& pixel, const Sight& sight) const;
    /// Each returns whether it has taken the event.
    bool press(const QMouseEvent& event);
    bool takeKey(QKeyEvent& event);
    void dragTo(const QPointF& pixel);
    void release(const QPointF& pixel);

    MeasureState& state_;
    MeasuredPicture picture_;
    std::optional<Drag> drag_;
};

}  // namespace phantomscope::ui
