#include "tests/ui/gpu_fault.h"

namespace phantomscope::test {
namespace {

__global__ void trap() {
    __trap();
}

}  // namespace

bool poisonCuda() {
    trap<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}

}  // namespace phantomscope::test
