#pragma once

#include <QWidget>

#include "ui/views/image_surface.h"

namespace phantomscope::ui {

/// What is drawn over the image: the selection's outline, the cursor, the cells' values at high zoom,
/// and the reason for a blank view.
class ImageOverlay : public QWidget {
    Q_OBJECT

public:
    ImageOverlay(ViewState& state, const ImageSurface& surface, QWidget* parent);

    /// Why the view shows nothing. Empty if it shows something.
    QString blankReason() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawValues(QPainter& painter) const;
    void drawOutline(QPainter& painter) const;
    void drawCursor(QPainter& painter) const;

    ViewState& state_;
    const ImageSurface& surface_;
};

}  // namespace phantomscope::ui
