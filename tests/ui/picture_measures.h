// Reads places and sizes off what a pane really drew, so that a test need not trust the pane's own arithmetic.
#pragma once

#include <QImage>
#include <QWidget>

namespace phantomscope::test {

/// The box, in logical pixels, around all that differs between two pictures of a pane. The threshold is on the sum
/// over red, green and blue.
inline QRectF changedBox(const QImage& before, const QImage& after, double pixelRatio, int threshold = 12) {
    QRect box;
    for (int y = 0; y < after.height(); ++y) {
        for (int x = 0; x < after.width(); ++x) {
            const QRgb a = before.pixel(x, y);
            const QRgb b = after.pixel(x, y);
            const int change =
                std::abs(qRed(a) - qRed(b)) + std::abs(qGreen(a) - qGreen(b)) + std::abs(qBlue(a) - qBlue(b));
            if (change > threshold) box |= QRect(x, y, 1, 1);
        }
    }
    return {QPointF(box.topLeft()) / pixelRatio, QSizeF(box.size()) / pixelRatio};
}

/// The widget without what its children draw over it.
inline QImage barePictureOf(QWidget& widget, const QRect& part) {
    QImage picture(part.size() * widget.devicePixelRatioF(), QImage::Format_RGB32);
    picture.setDevicePixelRatio(widget.devicePixelRatioF());
    widget.render(&picture, {}, part, QWidget::DrawWindowBackground);
    return picture;
}

}  // namespace phantomscope::test
