// Kernels that work on finished images.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "gpu/device/kernels.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int blockSize = 256;

template <class Value>
struct CellStatistics {
    const Value* cells;
    std::size_t columns, rows;
    CellFilter filter;

    __host__ __device__ Statistics operator()(std::size_t cell) const {
        return statisticsOfCell(cells[cell], static_cast<int>(cell % columns), static_cast<int>(cell / columns % rows),
                                filter);
    }
};

struct Merge {
    __host__ __device__ Statistics operator()(const Statistics& a, const Statistics& b) const { return merged(a, b); }
};

template <class Value>
__global__ void exposeCells(Value* cells, int count, Exposure exposure, std::uint64_t view) {
    const int cell = blockIdx.x * blockSize + threadIdx.x;
    if (cell < count) cells[cell] = static_cast<Value>(exposed(cells[cell], exposure, view, cell));
}

template <class Value>
__global__ void blendCells(Value* cells, const Value* others, std::size_t count, Value share) {
    const std::size_t cell = blockIdx.x * std::size_t{blockSize} + threadIdx.x;
    if (cell < count) cells[cell] += share * (others[cell] - cells[cell]);
}

}  // namespace

template <class Value>
void launchStatistics(const Value* cells, std::size_t count, const Detector& detector, const CellFilter& filter,
                      Statistics* result, DeviceArray<std::byte>& scratch, const Stream& stream) {
    const CellStatistics<Value> ofCell{cells, static_cast<std::size_t>(detector.columns),
                                       static_cast<std::size_t>(detector.rows), filter};
    const auto input = thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), ofCell);
    std::size_t bytes = 0;
    const auto reduce = [&](void* memory) {
        check(cub::DeviceReduce::Reduce(memory, bytes, input, result, count, Merge{}, Statistics{}, stream.get()),
              "launch the statistics");
    };
    reduce(nullptr);  // Only sets `bytes`.
    reduce(scratch.reserve(bytes));
}

template <class Value>
void launchExposure(Value* cells, int count, const Exposure& exposure, std::uint64_t view, const Stream& stream) {
    exposeCells<<<dividedUp(count, blockSize), blockSize, 0, stream.get()>>>(cells, count, exposure, view);
    checkLaunch("launch the exposure");
}

template <class Value>
void launchBlend(Value* cells, const Value* others, std::size_t count, Value share, const Stream& stream) {
    blendCells<<<(count + blockSize - 1) / blockSize, blockSize, 0, stream.get()>>>(cells, others, count, share);
    checkLaunch("launch the blend of two images");
}

template void launchBlend(float*, const float*, std::size_t, float, const Stream&);
template void launchBlend(double*, const double*, std::size_t, double, const Stream&);
template void launchStatistics(const float*, std::size_t, const Detector&, const CellFilter&, Statistics*,
                               DeviceArray<std::byte>&, const Stream&);
template void launchStatistics(const double*, std::size_t, const Detector&, const CellFilter&, Statistics*,
                               DeviceArray<std::byte>&, const Stream&);
template void launchExposure(float*, int, const Exposure&, std::uint64_t, const Stream&);
template void launchExposure(double*, int, const Exposure&, std::uint64_t, const Stream&);

}  // namespace phantomscope::gpu::device
