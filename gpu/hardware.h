// What this build and this machine offer, for `doctor`.
#pragma once

#include <string>
#include <vector>

namespace phantomscope::gpu {

struct CudaInventory {
    std::string toolkitVersion;  ///< Empty in a build without CUDA.
    std::string architectures;
    std::string driverVersion;  ///< The newest CUDA version that the driver runs. Empty without a driver.
    std::vector<std::string> devices;
};

CudaInventory cudaInventory();

/// The instruction set that the SIMD twin uses here, such as "AVX2".
std::string simdTarget();

}  // namespace phantomscope::gpu
