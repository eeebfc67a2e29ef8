#pragma once

#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QOpenGLWidget>

#include "ui/detector/view_state.h"
#include "ui/render/image_texture.h"

namespace phantomscope::ui {

/// Asks for OpenGL 3.3 and shared contexts. Call it before the application object exists.
void prepareOpenGl();
/// Qt only warns when it cannot make a context, so ask before opening the window.
bool isOpenGlAvailable();

/// Draws the detector's image with OpenGL, and nothing else.
class ImageSurface : public QOpenGLWidget, private QOpenGLFunctions {
    Q_OBJECT

public:
    ImageSurface(ViewState& state, QWidget* parent);
    ~ImageSurface() override;

    /// Of the picture on the screen. Empty until there is one.
    std::optional<DisplayPath> path() const { return path_; }
    /// Why the path is not the first. Empty if it is.
    const QString& reason() const { return reason_; }
    /// Why nothing can be drawn. Empty if all is well.
    const QString& failure() const { return failure_; }
    bool showsCurrentPicture() const { return !stale_ && state_.live().isCurrent(); }

Q_SIGNALS:
    /// A new frame was drawn.
    void presented();

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    /// Everything that lives in the context.
    struct Resources {
        ImageTexture image;
        QOpenGLTexture colours{QOpenGLTexture::Target2D};
        QOpenGLShaderProgram program;
        QOpenGLVertexArrayObject vertices;
    };

    void release();
    void upload();
    void draw(QOpenGLTexture& image);

    ViewState& state_;
    std::unique_ptr<Resources> resources_;
    bool stale_ = true;
    std::optional<DisplayPath> path_;
    QString reason_;
    QString failure_;
};

}  // namespace phantomscope::ui
