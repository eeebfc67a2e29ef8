#pragma once

#include <QOpenGLShaderProgram>
#include <QOpenGLWidget>
#include <functional>
#include <memory>

namespace phantomscope::ui {

/// Asks for OpenGL 3.3 and shared contexts. Call it before the application object exists.
void prepareOpenGl();
/// Qt only warns when it cannot make a context, so ask before opening the window.
bool isOpenGlAvailable();

/// Builds a program from files in resources/shaders. Throws MachineError.
void buildProgram(QOpenGLShaderProgram& program, const QStringList& files);

/// A widget that OpenGL draws on, and that leaves the mouse to its parent.
class GlSurface : public QOpenGLWidget {
    Q_OBJECT

public:
    /// Draws one frame. It owns all that lives in the context, and is made anew for each context.
    using Drawer = std::function<void()>;

    /// `makeDrawer` may throw MachineError.
    GlSurface(std::function<Drawer()> makeDrawer, QWidget* parent);
    ~GlSurface() override;

    /// Why nothing can be drawn. Empty if all is well.
    const QString& failure() const { return failure_; }

protected:
    void initializeGL() override;
    void paintGL() override;
    void showEvent(QShowEvent* event) override;

private:
    void release();

    std::function<Drawer()> makeDrawer_;
    Drawer drawer_;
    QString failure_;
    QMetaObject::Connection contextEnds_;
    bool composeAgain_ = false;
};

}  // namespace phantomscope::ui
