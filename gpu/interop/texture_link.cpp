#include "gpu/interop/texture_link.h"

#include <cuda_gl_interop.h>

#include "gpu/device/device_images.h"

namespace phantomscope::gpu {

using device::check;
using device::discard;
using Floats = device::DeviceImages<float>;

TextureLink::TextureLink(unsigned texture, const Images& images) {
    dynamic_cast<const Floats&>(images).stream().activate();
    check(cudaGraphicsGLRegisterImage(&resource_, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsWriteDiscard),
          "share a texture with OpenGL");
}

TextureLink::~TextureLink() {
    discard(cudaGraphicsUnregisterResource(resource_));
}

void TextureLink::copyFrom(const Images& images) {
    const auto& source = dynamic_cast<const Floats&>(images);
    const device::Stream& stream = source.stream();
    const std::size_t rowBytes = source.detector().columns * sizeof(float);
    stream.activate();
    check(cudaGraphicsMapResources(1, &resource_, stream.get()), "map the texture");
    // The array may move between maps. The texture is unmapped whether or not the copy fails.
    cudaArray_t array = nullptr;
    cudaError_t copied = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    if (copied == cudaSuccess) {
        copied = cudaMemcpy2DToArrayAsync(array, 0, 0, source.view(0), rowBytes, rowBytes, source.detector().rows,
                                          cudaMemcpyDeviceToDevice, stream.get());
    }
    const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &resource_, stream.get());
    check(copied, "copy to the texture");
    check(unmapped, "unmap the texture");
    // The projector may overwrite the image as soon as this returns.
    stream.finish("copy to the texture");
}

}  // namespace phantomscope::gpu
