// What this build and this machine offer.
#pragma once

#include <cstdint>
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

/// Where work is to run. A projector must have been made on a card before.
struct Hardware {
    bool onDevice = false;
    int device = 0;
    int threads = 0;  ///< 0 is every core.
};

// These three throw GpuError.
std::size_t freeBytesOnCard(int card);
/// Either array may lie in host memory or on that card.
void copyWithCard(void* to, const void* from, std::size_t bytes, int card);
/// Waits for CUDA's legacy default stream, which is how another library says that its array is ready.
void finishDefaultStream(int card);

/// How to get a build for a card that this one has no code for. `capability` is 61 for compute capability 6.1.
inline std::string adviceForCard(int capability, int toolkitMajor) {
    if (capability < 60) return "the CUDA projector needs compute capability 6.0";
    if (capability < 75 && toolkitMajor >= 13) {
        return "CUDA 13 cannot compile for this card; use the bundle, or build with CUDA 12, as "
               "`TOOLCHAIN=conda ./run` does";
    }
    return "build again with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(capability);
}

/// The instruction set that the SIMD twin uses here, such as "AVX2".
std::string simdTarget();
/// Highway's number for each instruction set that both this build and this machine have.
std::vector<std::int64_t> simdTargets();

}  // namespace phantomscope::gpu
