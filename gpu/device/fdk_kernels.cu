#include "gpu/device/fdk_kernels.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int filterColumns = 256;
constexpr int filterRows = 16;
/// A warp's voxels lie in a small patch, so that their shadows do.
constexpr int blockWidth = 8, blockDepth = 16;

/// Convolves directly, which at a detector's width costs less than the backprojection and needs no FFT library.
/// A thread sums one column of several rows, so that each tap is loaded once for all of them.
template <int Filters, class Value>
__global__ void filterRowsOf(FdkArrays arrays, FilterTaps given, const Value* images, Detector detector, int firstRow,
                             int endRow) {
    __shared__ __align__(16) float inputs[filterColumns][filterRows];
    __shared__ float taps[Filters][2 * filterColumns];
    const AxisPlane& plane = arrays.plane;
    const int blockRow = firstRow + blockIdx.x * filterRows;
    const int blockColumn = blockIdx.y * filterColumns;

    const int ownRow = blockRow + threadIdx.x % filterRows;
    if (!__syncthreads_or(ownRow < endRow && arrays.views[ownRow / plane.rows].needs(ownRow % plane.rows))) return;

    float sums[Filters][filterRows] = {};
    for (int base = 0; base < plane.columns; base += filterColumns) {
        const int input = base + threadIdx.x;
        for (int index = 0; index < filterRows; ++index) {
            const int view = (blockRow + index) / plane.rows;
            const int row = blockRow + index - view * plane.rows;
            inputs[threadIdx.x][index] = input < plane.columns && blockRow + index < endRow
                                             ? arrays.weighted(images, detector, view, input, row)
                                             : 0;
        }
        for (int index = threadIdx.x; index < 2 * filterColumns; index += filterColumns) {
            const int distance = blockColumn - base + index - filterColumns;
            const bool reaches = abs(distance) < plane.columns;
            taps[0][index] = reaches ? given.ramp[abs(distance)] : 0;
            if constexpr (Filters == 2)
                taps[1][index] = reaches ? copysignf(given.hilbert[abs(distance)], distance) : 0;
        }
        __syncthreads();
#pragma unroll 8
        for (int step = 0; step < filterColumns; ++step) {
#pragma unroll
            for (int filter = 0; filter < Filters; ++filter) {
                const float tap = taps[filter][filterColumns + threadIdx.x - step];
#pragma unroll
                for (int index = 0; index < filterRows; ++index) sums[filter][index] += tap * inputs[step][index];
            }
        }
        __syncthreads();
    }
    const int column = blockColumn + threadIdx.x;
#pragma unroll
    for (int index = 0; index < filterRows; ++index) {
        if (column >= plane.columns || blockRow + index >= endRow) return;
        const std::size_t place = static_cast<std::size_t>(blockRow + index) * plane.columns + column;
        arrays.filtered[place] = sums[0][index];
        if constexpr (Filters == 2) arrays.hilbert[place] = sums[1][index];
    }
}

template <class Run>
__global__ void backproject(FdkArrays arrays, int firstSlice, int length) {
    const glm::ivec3 first(blockIdx.x * blockWidth + threadIdx.x, blockIdx.y * blockDepth + threadIdx.y,
                           firstSlice + blockIdx.z * length);
    if (first.x < arrays.lattice.size.x && first.y < arrays.lattice.size.y) Run::backproject(arrays, first);
}

__global__ void scale(const float* from, float* to, std::size_t count, VoxelScale unit) {
    const std::size_t place = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (place < count) to[place] = static_cast<float>(unit.of(from[place]));
}

}  // namespace

template <class Value>
void launchFilter(const FdkArrays& arrays, const FilterTaps& taps, const Value* images, const Detector& detector,
                  int firstRow, int endRow, const Stream& stream) {
    const dim3 grid(dividedUp(endRow - firstRow, filterRows), dividedUp(arrays.plane.columns, filterColumns));
    const auto kernel = taps.hilbert != nullptr ? filterRowsOf<2, Value> : filterRowsOf<1, Value>;
    kernel<<<grid, filterColumns, 0, stream.get()>>>(arrays, taps, images, detector, firstRow, endRow);
    checkLaunch("launch the filter");
}

template void launchFilter(const FdkArrays&, const FilterTaps&, const float*, const Detector&, int, int, const Stream&);
template void launchFilter(const FdkArrays&, const FilterTaps&, const double*, const Detector&, int, int,
                           const Stream&);

void launchBackprojection(const FdkArrays& arrays, int firstSlice, int endSlice, const Stream& stream) {
    withVoxelRun(arrays, [&](auto run, int length) {
        const dim3 grid(dividedUp(arrays.lattice.size.x, blockWidth), dividedUp(arrays.lattice.size.y, blockDepth),
                        dividedUp(endSlice - firstSlice, length));
        backproject<decltype(run)><<<grid, dim3(blockWidth, blockDepth), 0, stream.get()>>>(arrays, firstSlice, length);
    });
    checkLaunch("launch the backprojection");
}

void launchScale(const float* from, float* to, std::size_t count, const VoxelScale& unit, const Stream& stream) {
    scale<<<static_cast<unsigned>(count / filterColumns + 1), filterColumns, 0, stream.get()>>>(from, to, count, unit);
    checkLaunch("scale a volume");
}

}  // namespace phantomscope::gpu::device
