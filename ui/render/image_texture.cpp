#include "ui/render/image_texture.h"

#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "app/base/errors.h"
#include "gpu/errors.h"

namespace phantomscope::ui {

const char* nameOf(DisplayPath path) {
    return path == DisplayPath::CudaGlInterop ? "cuda-gl-interop" : path == DisplayPath::CudaCopy ? "cuda-copy" : "cpu";
}

DisplayPath ImageTexture::upload(gpu::Images& images) {
    const gpu::Detector& detector = images.detector();
    if (!fits(detector)) resize(detector.columns, detector.rows);
    if (images.onDevice() && copyOnCard(images)) return DisplayPath::CudaGlInterop;

    link_.reset();
    texture_->setData(QOpenGLTexture::Red, QOpenGLTexture::Float32,
                      std::get<std::span<const float>>(images.onHost()).data());
    return images.onDevice() ? DisplayPath::CudaCopy : DisplayPath::Cpu;
}

bool ImageTexture::refresh(const gpu::Images& images) {
    return link_ && images.onDevice() && fits(images.detector()) && copyOnCard(images);
}

bool ImageTexture::fits(const gpu::Detector& detector) const {
    return texture_ && texture_->width() == detector.columns && texture_->height() == detector.rows;
}

void ImageTexture::resize(int columns, int rows) {
    QOpenGLFunctions& gl = *QOpenGLContext::currentContext()->functions();
    link_.reset();
    texture_ = std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D);
    texture_->setFormat(QOpenGLTexture::R32F);
    texture_->setSize(columns, rows);
    texture_->setWrapMode(QOpenGLTexture::ClampToEdge);
    // OpenGL keeps a flag for each kind of error, and each call clears one.
    for (int flag = 0; flag < 8; ++flag) gl.glGetError();
    texture_->allocateStorage(QOpenGLTexture::Red, QOpenGLTexture::Float32);
    if (gl.glGetError() != GL_NO_ERROR) {
        texture_.reset();
        throw app::MachineError("This display cannot show {} × {} cells. Exports still work.", columns, rows);
    }
}

bool ImageTexture::copyOnCard(const gpu::Images& images) {
    if (!whyNotInterop_.empty()) return false;
    try {
        if (!link_) link_.emplace(texture_->textureId(), images);
        link_->copyFrom(images);
        return true;
    } catch (const gpu::GpuError& error) {
        const auto* renderer = QOpenGLContext::currentContext()->functions()->glGetString(GL_RENDERER);
        whyNotInterop_ = fmt::format("{}. OpenGL draws with {}", error.what(), reinterpret_cast<const char*>(renderer));
        return false;
    }
}

}  // namespace phantomscope::ui
