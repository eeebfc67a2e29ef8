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
__global__ void exposeCells(Value* cells, const Value* variances, int count, Readout readout, LawView law,
                            std::uint64_t view) {
    const int cell = blockIdx.x * blockSize + threadIdx.x;
    if (cell < count)
        cells[cell] = static_cast<Value>(exposed({cells[cell], variances[cell]}, readout, law, view, cell));
}

template <class Value>
__global__ void blendCells(Value* cells, const Value* others, std::size_t count, Value share) {
    const std::size_t cell = blockIdx.x * std::size_t{blockSize} + threadIdx.x;
    if (cell < count) cells[cell] += share * (others[cell] - cells[cell]);
}

template <class Value>
__global__ void blendIntensities(Value* cells, const Value* others, std::size_t count, double share, LawView law) {
    const std::size_t cell = blockIdx.x * std::size_t{blockSize} + threadIdx.x;
    if (cell < count) cells[cell] = static_cast<Value>(law.blend(cells[cell], others[cell], share));
}

__global__ void toLineIntegrals(float* cells, std::size_t count, LawView law) {
    const std::size_t cell = blockIdx.x * std::size_t{blockSize} + threadIdx.x;
    if (cell < count && cells[cell] != 0) cells[cell] = static_cast<float>(law.lineIntegralOf(cells[cell]));
}

unsigned blocksFor(std::size_t count) {
    return (count + blockSize - 1) / blockSize;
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
void launchExposure(Value* cells, const Value* variances, int count, const Readout& readout, const LawView& law,
                    std::uint64_t view, const Stream& stream) {
    exposeCells<<<dividedUp(count, blockSize), blockSize, 0, stream.get()>>>(cells, variances, count, readout, law,
                                                                             view);
    checkLaunch("launch the exposure");
}

void launchLineIntegrals(float* cells, std::size_t count, const LawView& law, const Stream& stream) {
    toLineIntegrals<<<blocksFor(count), blockSize, 0, stream.get()>>>(cells, count, law);
    checkLaunch("launch the water correction");
}

template <class Value>
void launchBlend(Value* cells, const Value* others, std::size_t count, double share, const std::optional<LawView>& law,
                 const Stream& stream) {
    if (law) {
        blendIntensities<<<blocksFor(count), blockSize, 0, stream.get()>>>(cells, others, count, share, *law);
    } else {
        blendCells<<<blocksFor(count), blockSize, 0, stream.get()>>>(cells, others, count, static_cast<Value>(share));
    }
    checkLaunch("launch the blend of two images");
}

template void launchBlend(float*, const float*, std::size_t, double, const std::optional<LawView>&, const Stream&);
template void launchBlend(double*, const double*, std::size_t, double, const std::optional<LawView>&, const Stream&);
template void launchStatistics(const float*, std::size_t, const Detector&, const CellFilter&, Statistics*,
                               DeviceArray<std::byte>&, const Stream&);
template void launchStatistics(const double*, std::size_t, const Detector&, const CellFilter&, Statistics*,
                               DeviceArray<std::byte>&, const Stream&);
template void launchExposure(float*, const float*, int, const Readout&, const LawView&, std::uint64_t, const Stream&);
template void launchExposure(double*, const double*, int, const Readout&, const LawView&, std::uint64_t, const Stream&);

}  // namespace phantomscope::gpu::device
