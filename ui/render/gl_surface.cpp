#include "ui/render/gl_surface.h"

#include <QCoreApplication>
#include <QOpenGLContext>
#include <QTimer>
#include <utility>

#include "app/base/errors.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

void prepareOpenGl() {
    QSurfaceFormat format;
    // On NVIDIA's EGL, and so on Wayland, Qt 6.8 and later would otherwise pick OpenGL ES.
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

bool isOpenGlAvailable() {
    const QOpenGLContext* shared = QOpenGLContext::globalShareContext();
    return shared != nullptr && shared->isValid() && shared->format().version() >= qMakePair(3, 3);
}

void buildProgram(QOpenGLShaderProgram& program, const QStringList& files) {
    const auto add = [&](const QString& file) {
        return program.addShaderFromSourceFile(file.endsWith(".vert") ? QOpenGLShader::Vertex : QOpenGLShader::Fragment,
                                               ":/shaders/" + file);
    };
    if (!std::ranges::all_of(files, add) || !program.link()) {
        throw app::MachineError("OpenGL refused a shader: {}", program.log().toStdString());
    }
}

GlSurface::GlSurface(std::function<Drawer()> makeDrawer, QWidget* parent)
    : QOpenGLWidget(parent), makeDrawer_(std::move(makeDrawer)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

GlSurface::~GlSurface() {
    release();
}

void GlSurface::release() {
    if (!drawer_) return;
    disconnect(contextEnds_);
    makeCurrent();
    drawer_ = nullptr;
    doneCurrent();
}

void GlSurface::initializeGL() {
    // Moving to another window can replace the context, and this runs again.
    failure_.clear();
    try {
        drawer_ = makeDrawer_();
        contextEnds_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &GlSurface::release);
    } catch (const app::MachineError& error) {
        failure_ = sentenceOf(error);
    }
}

void GlSurface::showEvent(QShowEvent* /*event*/) {
    // A dock that is dropped afloat gets a new window. There Qt 6.4 shows this widget as black until it has been
    // drawn again, and then composed once more.
    QTimer::singleShot(0, this, [this] {
        composeAgain_ = true;
        update();
    });
}

void GlSurface::paintGL() {
    if (drawer_) drawer_();
    if (std::exchange(composeAgain_, false)) QTimer::singleShot(0, parentWidget(), qOverload<>(&QWidget::update));
}

}  // namespace phantomscope::ui
