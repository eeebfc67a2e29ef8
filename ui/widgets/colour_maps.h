#pragma once

#include <QImage>
#include <QPainter>
#include <QString>
#include <span>
#include <vector>

#include "app/base/grey_window.h"

namespace phantomscope::ui {

struct ColourMap {
    QString name;
    QImage colours;  ///< 256 by 1, from the window's lower end to its upper.
};

/// The first is plain grey, and the last is for signed values.
const std::vector<ColourMap>& colourMaps();

/// Maps values to colours.
struct ColourScale {
    int map = 0;
    app::GreyWindow window;
    QString title;
    bool inHu = false;  ///< The values are densities, and the bar gives their CT numbers.

    app::GreyWindow labelledWindow() const;

    /// The values run row by row. One that is not a number gets a colour that no map has.
    QImage paint(std::span<const float> values, int columns) const;
};

/// Draws in the right margin of a plot, with the painter's pen. `room` is that margin's width, if it is not the usual.
void drawColourBar(QPainter& painter, const QRectF& frame, const ColourScale& scale, double room = 0);

}  // namespace phantomscope::ui
