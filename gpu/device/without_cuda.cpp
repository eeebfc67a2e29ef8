// Stands in for device/ in a build without CUDA.
#include "gpu/backprojector.h"
#include "gpu/hardware.h"
#include "gpu/projector.h"
#include "gpu/views/workspace.h"
#include "gpu/voxel_projector.h"

namespace phantomscope::gpu {

CudaInventory cudaInventory() {
    return {};
}

std::unique_ptr<Projector> makeCudaProjector(Precision /*precision*/, int /*device*/) {
    throw NoGpu("this build has no CUDA; install the CUDA toolkit and build again to use an NVIDIA card");
}

std::unique_ptr<Backprojector> makeCudaBackprojector(const FdkSetup& /*setup*/, int /*device*/) {
    throw NoGpu("this build has no CUDA");
}

std::unique_ptr<VoxelProjector> makeCudaVoxelProjector(const VoxelScan& /*scan*/, int /*device*/) {
    throw NoGpu("this build has no CUDA");
}

std::unique_ptr<IterativeSolver> makeCudaSolver(const IterativeSetup& /*setup*/, int /*device*/) {
    throw NoGpu("this build has no CUDA");
}

std::shared_ptr<Workspace> makeCudaWorkspace(int /*card*/) {
    throw NoGpu("this build has no CUDA");
}

std::size_t freeBytesOnCard(int /*card*/) {
    throw NoGpu("this build has no CUDA");
}

void copyWithCard(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/, int /*card*/) {
    throw NoGpu("this build has no CUDA");
}

void finishDefaultStream(int /*card*/) {
    throw NoGpu("this build has no CUDA");
}

}  // namespace phantomscope::gpu
