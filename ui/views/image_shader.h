#pragma once

#include <QOpenGLShaderProgram>

#include "ui/views/view_state.h"

namespace phantomscope::ui {

/// A program that colours the live texture as the detector's look says. It needs its context current throughout.
class ImageShader {
public:
    /// The files call `shadeAt` of shade.frag. Throws MachineError.
    explicit ImageShader(const QStringList& files);

    /// Null while there is no picture. `pixels` is the size at which the whole detector is drawn.
    QOpenGLShaderProgram* bind(const ViewState& state, const QSizeF& pixels);

private:
    QOpenGLTexture colours_{QOpenGLTexture::Target2D};
    QOpenGLShaderProgram program_;
};

}  // namespace phantomscope::ui
