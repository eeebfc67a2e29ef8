#include "ui/views/image_surface.h"

#include <QGuiApplication>
#include <QOpenGLFunctions>
#include <QOpenGLVertexArrayObject>

#include "ui/views/image_shader.h"

namespace phantomscope::ui {

ImageSurface::ImageSurface(const ViewState& state, QWidget* parent)
    : GlSurface([this] { return makeDrawer(); }, parent), state_(state) {}

GlSurface::Drawer ImageSurface::makeDrawer() const {
    const auto shader = std::make_shared<ImageShader>(QStringList{"image.vert", "image.frag"});
    const auto vertices = std::make_shared<QOpenGLVertexArrayObject>();
    return [this, shader, vertices] {
        QOpenGLFunctions& gl = *context()->functions();
        const QColor backdrop = QGuiApplication::palette().color(QPalette::AlternateBase);
        gl.glClearColor(backdrop.redF(), backdrop.greenF(), backdrop.blueF(), 1);
        gl.glClear(GL_COLOR_BUFFER_BIT);

        // The ratio changes when the window moves between screens.
        const double ratio = devicePixelRatioF();
        const QRectF rect = state_.detectorRect();
        const QSizeF pixels = rect.size() * ratio;
        QOpenGLShaderProgram* program = shader->bind(state_, pixels);
        if (program == nullptr) return;
        program->setUniformValue("topLeft", QPointF(rect.left(), height() - rect.top()) * ratio);
        program->setUniformValue("perPixel", QPointF(1 / pixels.width(), -1 / pixels.height()));
        const QOpenGLVertexArrayObject::Binder bound(vertices.get());
        gl.glDrawArrays(GL_TRIANGLES, 0, 3);
    };
}

}  // namespace phantomscope::ui
