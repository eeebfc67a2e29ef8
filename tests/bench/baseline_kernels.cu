#include "tests/bench/baseline_kernels.h"

namespace phantomscope::bench {
namespace {

__global__ void plainCells(const PlainRays<float>* __restrict__ views, const PlainShape<float>* __restrict__ shapes,
                           int shapeCount, gpu::Detector detector, float* __restrict__ images) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= detector.columns || row >= detector.rows) return;
    images[blockIdx.z * detector.cells() + row * detector.columns + column] =
        plainCell(views[blockIdx.z], shapes + blockIdx.z * shapeCount, shapeCount, detector.subsamples, column, row);
}

}  // namespace

void launchPlain(const PlainRays<float>* views, int viewCount, const PlainShape<float>* shapes, int shapeCount,
                 const gpu::Detector& detector, float* images, const gpu::device::Stream& stream) {
    using gpu::device::dividedUp;
    const dim3 grid(dividedUp(detector.columns, 32), dividedUp(detector.rows, 8), viewCount);
    plainCells<<<grid, dim3(32, 8), 0, stream.get()>>>(views, shapes, shapeCount, detector, images);
    gpu::device::checkLaunch("launch the plain kernel");
}

}  // namespace phantomscope::bench
