#pragma once

#include "gpu/images.h"

struct cudaGraphicsResource;

namespace phantomscope::gpu {

/// An OpenGL texture registered with CUDA, so that an image reaches it without visiting the host.
///
/// Every call, and the destructor, needs the texture's context current on the calling thread.
/// Destroy the link before resizing or deleting the texture.
class TextureLink {
public:
    /// `texture` is a GL_R32F 2D texture of the size of `images`. Throws GpuError where registration fails,
    /// which leaves CUDA itself usable.
    TextureLink(unsigned texture, const Images& images);
    ~TextureLink();
    TextureLink(const TextureLink&) = delete;
    TextureLink& operator=(const TextureLink&) = delete;

    /// Copies the first view of single-precision images that are on the card.
    void copyFrom(const Images& images);

private:
    cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace phantomscope::gpu
