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

}  // namespace phantomscope::gpu::device
