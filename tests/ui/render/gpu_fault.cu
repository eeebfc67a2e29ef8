#include "tests/ui/render/gpu_fault.h"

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

FullCard::FullCard() {
    for (std::size_t bytes = std::size_t{1} << 36U; bytes >= std::size_t{1} << 24U; bytes /= 2) {
        for (void* block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;) blocks_.push_back(block);
    }
    cudaGetLastError();
}

FullCard::~FullCard() {
    for (void* block : blocks_) cudaFree(block);
}

}  // namespace phantomscope::test
