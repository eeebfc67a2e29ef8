#pragma once

// Marks a kernel's argument that is read in place, and not copied for each thread. The GTX 10xx cannot do that.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define PS_GRID_CONSTANT
#else
#define PS_GRID_CONSTANT __grid_constant__
#endif

namespace phantomscope::gpu::device {

inline constexpr int lanes = 32;
inline constexpr unsigned allLanes = ~0U;

/// Adds to a counter once for the whole warp. Every lane gets its former value.
inline __device__ unsigned claim(unsigned& counter, unsigned amount) {
    return __shfl_sync(allLanes, threadIdx.x == 0 ? atomicAdd(&counter, amount) : 0, 0);
}

/// Every lane gets the sum.
template <class Number>
__device__ Number sumOverWarp(Number value) {
    for (int step = lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(allLanes, value, step);
    return value;
}

}  // namespace phantomscope::gpu::device
