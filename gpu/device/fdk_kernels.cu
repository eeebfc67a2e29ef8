#include "gpu/device/fdk_kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {
namespace {

constexpr int filterColumns = 256;
constexpr int filterRows = 16;
constexpr int linesPerBlock = 8;

/// Convolves directly, which at a detector's width costs less than the backprojection and needs no FFT library.
/// A thread sums one column of several rows, so that each tap is loaded once for all of them.
template <class Value>
__global__ void filter(FdkArrays arrays, const Value* images, Detector detector, int firstRow, int endRow) {
    __shared__ __align__(16) float inputs[filterColumns][filterRows];
    __shared__ float taps[2 * filterColumns];
    const AxisPlane& plane = arrays.plane;
    const int blockRow = firstRow + blockIdx.x * filterRows;
    const int blockColumn = blockIdx.y * filterColumns;

    float sums[filterRows] = {};
    for (int base = 0; base < plane.columns; base += filterColumns) {
        const int input = base + threadIdx.x;
        for (int index = 0; index < filterRows; ++index) {
            const int view = (blockRow + index) / plane.rows;
            const int row = blockRow + index - view * plane.rows;
            inputs[threadIdx.x][index] = input < plane.columns && blockRow + index < endRow
                                             ? weighted(images + view * detector.cells(), detector.columns,
                                                        detector.rows, arrays.sources[row * plane.columns + input],
                                                        arrays.weights[view * plane.columns + input])
                                             : 0;
        }
        for (int index = threadIdx.x; index < 2 * filterColumns; index += filterColumns) {
            const int distance = abs(blockColumn - base + index - filterColumns);
            taps[index] = distance < plane.columns ? arrays.taps[distance] : 0;
        }
        __syncthreads();
#pragma unroll 8
        for (int step = 0; step < filterColumns; ++step) {
            const float tap = taps[filterColumns + threadIdx.x - step];
#pragma unroll
            for (int index = 0; index < filterRows; ++index) sums[index] += tap * inputs[step][index];
        }
        __syncthreads();
    }
    const int column = blockColumn + threadIdx.x;
#pragma unroll
    for (int index = 0; index < filterRows; ++index) {
        if (column >= plane.columns || blockRow + index >= endRow) return;
        arrays.filtered[static_cast<std::size_t>(blockRow + index) * plane.columns + column] = sums[index];
    }
}

__global__ void backproject(FdkArrays arrays, int firstLine, int endLine) {
    const int line = firstLine + blockIdx.x * linesPerBlock + threadIdx.y;
    const int column = blockIdx.y * lanes + threadIdx.x;
    if (line >= endLine || column >= arrays.grid.columns) return;
    const glm::vec3 pointMm = arrays.grid.centerOf(column, line);
    if (!isInField(arrays.plane, pointMm)) return;
    float& voxel = arrays.volume[static_cast<std::size_t>(line) * arrays.grid.columns + column];
    float sum = voxel;
#pragma unroll 4
    for (int view = 0; view < arrays.viewCount; ++view) {
        sum += backprojected(arrays.plane, arrays.filtered + view * arrays.plane.cells(), arrays.views[view], pointMm);
    }
    voxel = sum;
}

}  // namespace

template <class Value>
void launchFilter(const FdkArrays& arrays, const Value* images, const Detector& detector, int firstRow, int endRow,
                  const Stream& stream) {
    const dim3 grid(dividedUp(endRow - firstRow, filterRows), dividedUp(arrays.plane.columns, filterColumns));
    filter<<<grid, filterColumns, 0, stream.get()>>>(arrays, images, detector, firstRow, endRow);
    checkLaunch("launch the filter");
}

template void launchFilter(const FdkArrays&, const float*, const Detector&, int, int, const Stream&);
template void launchFilter(const FdkArrays&, const double*, const Detector&, int, int, const Stream&);

void launchBackprojection(const FdkArrays& arrays, int firstLine, int endLine, const Stream& stream) {
    const dim3 grid(dividedUp(endLine - firstLine, linesPerBlock), dividedUp(arrays.grid.columns, lanes));
    backproject<<<grid, dim3(lanes, linesPerBlock), 0, stream.get()>>>(arrays, firstLine, endLine);
    checkLaunch("launch the backprojection");
}

}  // namespace phantomscope::gpu::device
