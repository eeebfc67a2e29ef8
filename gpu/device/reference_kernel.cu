#include "gpu/device/kernels.h"
#include "gpu/reference/spectral_reference.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int blockSize = 128;

__global__ void referenceCells(ModelView model, reference::Energies energies, Pose pose, Detector detector,
                               int firstCell, int endCell, double* image) {
    const int cell = firstCell + blockIdx.x * blockSize + threadIdx.x;
    if (cell >= endCell) return;
    image[cell] =
        reference::cellValue(model, energies, pose, detector, cell % detector.columns, cell / detector.columns);
}

}  // namespace

void launchReference(const ModelView& model, const reference::Energies& energies, const Pose& pose,
                     const Detector& detector, int firstCell, int endCell, double* image, const Stream& stream) {
    referenceCells<<<dividedUp(endCell - firstCell, blockSize), blockSize, 0, stream.get()>>>(
        model, energies, pose, detector, firstCell, endCell, image);
    checkLaunch("launch the reference projector");
}

}  // namespace phantomscope::gpu::device
