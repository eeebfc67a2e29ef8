#include "gpu/device/runtime.h"

#include <fmt/format.h>

#include "gpu/errors.h"

namespace phantomscope::gpu::device {

void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    discard(status);
    throw GpuError(
        fmt::format("CUDA could not {}: {} (error {})", action, cudaGetErrorString(status), static_cast<int>(status)));
}

Stream::Stream(int device) : device_(device) {
    activate();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "start work on the GPU");
    stream_.reset(stream);
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device), "start work on the GPU");
}

void Stream::activate() const {
    check(cudaSetDevice(device_), "select the GPU");
}

}  // namespace phantomscope::gpu::device
