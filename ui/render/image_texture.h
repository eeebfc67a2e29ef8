#pragma once

#include <QOpenGLTexture>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "gpu/interop/texture_link.h"

namespace phantomscope::ui {

/// How the picture reaches the screen, best first.
enum class DisplayPath : std::uint8_t { CudaGlInterop, CudaCopy, Cpu };

const char* nameOf(DisplayPath path);

/// The detector's image as a float texture. It chooses its path by trying them.
/// Every call, and the destructor, needs the OpenGL context current.
class ImageTexture {
public:
    /// Throws GpuError if the card cannot even copy to the host, and MachineError if OpenGL cannot hold the image.
    DisplayPath upload(gpu::Images& images);

    /// Copies on the card, if the texture is linked to CUDA already and has the right size. Otherwise it returns false.
    /// It makes no OpenGL call, so any context that shares the texture may be the current one.
    bool refresh(const gpu::Images& images);

    /// Null before the first upload.
    QOpenGLTexture* texture() const { return texture_.get(); }
    const std::string& whyNotInterop() const { return whyNotInterop_; }

private:
    bool fits(const gpu::Detector& detector) const;
    void resize(int columns, int rows);
    bool copyOnCard(const gpu::Images& images);

    std::unique_ptr<QOpenGLTexture> texture_;
    std::optional<gpu::TextureLink> link_;  ///< After the texture, so that it is unregistered first.
    std::string whyNotInterop_;
};

}  // namespace phantomscope::ui
