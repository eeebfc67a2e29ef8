#include "gpu/device/kernels.h"

namespace phantomscope::gpu::device {
namespace {

__global__ void probe(int question, int* answer) {
    *answer = ~question;
}

}  // namespace

cudaError_t launchProbe(int question, int* answer, const Stream& stream) {
    probe<<<1, 1, 0, stream.get()>>>(question, answer);
    return cudaGetLastError();
}

}  // namespace phantomscope::gpu::device
