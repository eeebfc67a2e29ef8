#include "ui/render/live_texture.h"

#include <QOpenGLFunctions>

#include "app/base/errors.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

LiveTexture::LiveTexture(LiveProjection& live) : live_(live) {
    context_.setShareContext(QOpenGLContext::globalShareContext());
    if (!context_.create()) throw app::MachineError("OpenGL refused a context; check the graphics driver");
    surface_.setFormat(context_.format());
    surface_.create();
    connect(&live, &LiveProjection::frameChanged, this, [this] {
        upload();
        Q_EMIT changed();
    });
}

LiveTexture::~LiveTexture() {
    context_.makeCurrent(&surface_);
    image_.reset();
    context_.doneCurrent();
}

void LiveTexture::makeCurrent() {
    if (context_.makeCurrent(&surface_)) return;
    throw app::MachineError("OpenGL has lost its context; save the scene and start the program again");
}

void LiveTexture::upload() {
    const Frame& frame = live_.frame();
    failure_ = toQt(frame.failure);
    if (!frame.images) return;
    // Changing the current context takes longer than the copy.
    QOpenGLContext* current = QOpenGLContext::currentContext();
    if (current != nullptr && QOpenGLContext::areSharing(current, &context_) && image_->refresh(*frame.images)) return;
    try {
        makeCurrent();
        path_ = image_->upload(*frame.images);
        // Other contexts are sure to see only finished work.
        context_.functions()->glFinish();
        reason_ = path_ == DisplayPath::CudaGlInterop ? QString()
                  : path_ == DisplayPath::CudaCopy    ? toQt(image_->whyNotInterop())
                  : frame.whyNotCuda.empty()          ? tr("--backend cpu was asked for")
                                                      : toQt(frame.whyNotCuda);
    } catch (const gpu::GpuError& error) {
        live_.loseGpu(error);
    } catch (const app::MachineError& error) {
        failure_ = sentenceOf(error);
    }
}

}  // namespace phantomscope::ui
