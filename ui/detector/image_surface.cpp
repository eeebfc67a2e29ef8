#include "ui/detector/image_surface.h"

#include <QGuiApplication>
#include <QOpenGLContext>
#include <algorithm>
#include <cmath>

#include "app/errors.h"
#include "ui/detector/colour_maps.h"
#include "ui/widgets/common.h"

namespace phantomscope::ui {

void prepareOpenGl() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

bool isOpenGlAvailable() {
    const QOpenGLContext* shared = QOpenGLContext::globalShareContext();
    return shared != nullptr && shared->isValid() && shared->format().version() >= qMakePair(3, 3);
}

ImageSurface::ImageSurface(ViewState& state, QWidget* parent) : QOpenGLWidget(parent), state_(state) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    connect(&state.live(), &LiveProjection::frameChanged, this, [this] { stale_ = true; });
}

ImageSurface::~ImageSurface() {
    release();
}

void ImageSurface::release() {
    if (!resources_) return;
    disconnect(context(), nullptr, this, nullptr);
    makeCurrent();
    resources_.reset();
    doneCurrent();
}

void ImageSurface::initializeGL() {
    // Moving to another window replaces the context, and this runs again.
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ImageSurface::release);
    initializeOpenGLFunctions();
    resources_ = std::make_unique<Resources>();
    stale_ = true;

    QOpenGLShaderProgram& program = resources_->program;
    program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/image.vert");
    program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/image.frag");
    program.link();
    resources_->vertices.create();
    QOpenGLTexture& colours = resources_->colours;
    colours.setFormat(QOpenGLTexture::RGBA8_UNorm);
    colours.setSize(256, 1);
    colours.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    colours.allocateStorage();
}

void ImageSurface::paintGL() {
    const bool fresh = std::exchange(stale_, false);
    if (fresh) upload();
    const QColor backdrop = QGuiApplication::palette().color(QPalette::AlternateBase);
    glClearColor(backdrop.redF(), backdrop.greenF(), backdrop.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (QOpenGLTexture* image = resources_->image.texture(); image != nullptr && failure_.isEmpty()) draw(*image);
    // Queued, because those who listen change other widgets, which must not happen during a paint.
    if (fresh) QMetaObject::invokeMethod(this, &ImageSurface::presented, Qt::QueuedConnection);
}

void ImageSurface::upload() {
    const Frame& frame = state_.live().frame();
    failure_ = resources_->program.isLinked() ? toQt(frame.failure)
                                              : tr("OpenGL refused the shader: %1").arg(resources_->program.log());
    if (!frame.images) return;
    try {
        path_ = resources_->image.upload(*frame.images);
        reason_ = path_ == DisplayPath::CudaGlInterop ? QString()
                  : path_ == DisplayPath::CudaCopy    ? toQt(resources_->image.whyNotInterop())
                  : frame.whyNotCuda.empty()          ? tr("--backend cpu was asked for")
                                                      : toQt(frame.whyNotCuda);
    } catch (const gpu::GpuError& error) {
        state_.live().loseGpu(error);
    } catch (const app::MachineError& error) {
        failure_ = sentenceOf(error);
    }
}

void ImageSurface::draw(QOpenGLTexture& image) {
    // The ratio changes when the window moves between screens.
    const double ratio = devicePixelRatioF();
    const QRectF rect = state_.detectorRect();
    const QSizeF pixels = rect.size() * ratio;
    const double cellsPerPixel = std::max(image.width() / pixels.width(), image.height() / pixels.height());
    const bool shrunk = cellsPerPixel > 1.001;
    const auto filter = shrunk ? QOpenGLTexture::Linear : QOpenGLTexture::Nearest;
    image.setMinMagFilters(filter, filter);
    resources_->colours.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8,
                                colourMaps().at(state_.look().colourMap).colours.constBits());
    resources_->colours.bind(1);
    image.bind(0);

    const app::GreyWindow window = state_.greyWindow();
    const double attenuationPerMm = std::min(state_.document().scene().exposure.attenuationPerMm, 1e30);
    QOpenGLShaderProgram& program = resources_->program;
    program.bind();
    program.setUniformValue("lineIntegrals", 0);
    program.setUniformValue("colourMap", 1);
    program.setUniformValue("topLeft", QPointF(rect.left(), height() - rect.top()) * ratio);
    program.setUniformValue("perPixel", QPointF(1 / pixels.width(), -1 / pixels.height()));
    // Each filtered sample covers two cells.
    program.setUniformValue("taps", static_cast<int>(std::clamp(std::ceil(cellsPerPixel / 2), 1.0, 4.0)));
    program.setUniformValue("transmission", state_.look().quantity == app::Quantity::Transmission ? 1 : 0);
    program.setUniformValue("attenuationPerMm", static_cast<float>(attenuationPerMm));
    program.setUniformValue("darkness", static_cast<float>(state_.darkness()));
    program.setUniformValue("black", static_cast<float>(window.black));
    program.setUniformValue("perWidth", static_cast<float>(std::min(1 / (window.white - window.black), 1e37)));
    program.setUniformValue("backdrop", QGuiApplication::palette().color(QPalette::AlternateBase));
    const QOpenGLVertexArrayObject::Binder bound(&resources_->vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace phantomscope::ui
