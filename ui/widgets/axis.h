// Ticks at round numbers, for the axes of pictures, colour bars and plots.
#pragma once

#include <QPainter>
#include <vector>

namespace phantomscope::ui {

/// The least of 1, 2 or 5 times a power of ten that is no smaller.
double roundStepAbove(double value);

/// Maps values to pixels along one direction.
struct Axis {
    double firstValue, lastValue;
    double firstPixel, lastPixel;

    double pixelOf(double value) const {
        return firstPixel + (value - firstValue) / (lastValue - firstValue) * (lastPixel - firstPixel);
    }

    double valueAt(double pixel) const { return Axis{firstPixel, lastPixel, firstValue, lastValue}.pixelOf(pixel); }

    /// Multiples of 1, 2 or 5 times a power of ten, at least this far apart.
    std::vector<double> ticks(double spacingPixels) const;
};

/// Draws ticks and numbers outside one edge of `frame`, and returns the ticks' pixels.
std::vector<double> drawAxis(QPainter& painter, const Axis& axis, const QRectF& frame, Qt::Edge edge);

/// Draws both axes of a picture in plotMargins, with their titles. On the screen, x, y and z have their colours.
void drawAxes(QPainter& painter, const QRectF& frame, const Axis& across, const Axis& up, const QString& acrossTitle,
              const QString& upTitle);

/// Draws a vertical axis of values, and its title upward in `titleArea`. Very large or small values share a power
/// of ten, which the title names. Returns the ticks' pixels.
std::vector<double> drawValueAxis(QPainter& painter, Axis axis, const QRectF& frame, Qt::Edge edge,
                                  const QRectF& titleArea, const QString& title);

/// Draws text upward, centred in `area`.
void drawUpright(QPainter& painter, const QRectF& area, const QString& text);

/// The room that the detector and its profile both leave at their sides, so that their axes line up.
QMargins plotMargins(const QFontMetrics& metrics);

}  // namespace phantomscope::ui
