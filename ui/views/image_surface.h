#pragma once

#include "ui/render/gl_surface.h"
#include "ui/views/view_state.h"

namespace phantomscope::ui {

/// Draws the detector's image with OpenGL, and nothing else.
class ImageSurface : public GlSurface {
    Q_OBJECT

public:
    ImageSurface(const ViewState& state, QWidget* parent);

private:
    Drawer makeDrawer() const;

    const ViewState& state_;
};

}  // namespace phantomscope::ui
