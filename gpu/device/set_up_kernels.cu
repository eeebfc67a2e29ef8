// The tuned projector's float64 set-up of each shape and view, and its bins.
// It is compiled without fused multiply-adds, so that a shadow has the same bits here and on the host.
#include "gpu/device/kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {
namespace {

__device__ void addOverWarp(unsigned long long& total, unsigned long long value) {
    value = sumOverWarp(value);
    if (threadIdx.x == 0 && value != 0) atomicAdd(&total, value);
}

/// Writes one word of each strip's mask, and returns the place of the next strip's.
__device__ std::uint32_t* writeMasks(std::uint32_t* masks, int words, int strips, int size, int first, int end) {
    for (int group = 0; group < strips; group += lanes) {
        unsigned mine = 0;
        for (int lane = 0; lane < min(lanes, strips - group); ++lane) {
            const int start = (group + lane) * size;
            const unsigned bits = __ballot_sync(allLanes, first < start + size && end > start);
            if (lane == threadIdx.x) mine = bits;
        }
        if (group + threadIdx.x < strips) masks[(group + threadIdx.x) * words] = mine;
    }
    return masks + strips * words;
}

/// A block is one warp, whose 32 solids make one word of each mask.
__global__ void __launch_bounds__(lanes) setUp(const PS_GRID_CONSTANT TileBatch batch) {
    const std::size_t view = blockIdx.y;
    const int index = blockIdx.x * lanes + threadIdx.x;
    CellBox box;
    ViewLoad load{};
    if (index < batch.model.solidCount) {
        const Solid& solid = batch.model.solids[index];
        const ViewFrame& frame = batch.frames[view];
        const Shadow shadow =
            shadowOf(solid, frame, batch.detector, !batch.hasSpectrum() && !batch.model.isLayer(index));
        const std::size_t place = view * batch.model.solidCount + index;
        if (!shadow.box.empty()) {
            batch.shadows[place] = shadow;
            box = shadow.box;
            if (shadow.method == Method::Shortcut) {
                load.shortcutWork = shortcutWorkOf(box, batch.detector.subsamples);
            } else {
                batch.rays[place] = localRaysOf(batch.model, index, frame, batch.detector, box);
                load = {0, tracedCellsOf(box), 1};
            }
        }
    }
    addOverWarp(batch.loads[view].shortcutWork, load.shortcutWork);
    addOverWarp(batch.loads[view].tracedCells, load.tracedCells);
    addOverWarp(batch.loads[view].tracedSolids, load.tracedSolids);
    std::uint32_t* masks = batch.maskOfColumn(view, 0) + blockIdx.x;
    masks = writeMasks(masks, batch.maskWords, batch.tilesAcross, tileColumns, box.firstColumn, box.endColumn);
    writeMasks(masks, batch.maskWords, batch.tilesDown, tileRows, box.firstRow, box.endRow);
}

/// A block is one warp and one tile.
__global__ void __launch_bounds__(lanes) findDeepest(const PS_GRID_CONSTANT TileBatch batch) {
    const int view = blockIdx.z;
    const std::uint32_t* inColumn = batch.maskOfColumn(view, blockIdx.x);
    const std::uint32_t* inRow = batch.maskOfRow(view, blockIdx.y);
    int count = 0;
    for (int word = threadIdx.x; word < batch.maskWords; word += lanes) count += __popc(inColumn[word] & inRow[word]);
    count = sumOverWarp(count);
    if (threadIdx.x == 0 && count > batch.loads[view].deepest) atomicMax(&batch.loads[view].deepest, count);
}

}  // namespace

void launchSetUp(const TileBatch& batch, int views, const Stream& stream) {
    check(cudaMemsetAsync(batch.loads, 0, views * sizeof(ViewLoad), stream.get()), "start the projector's set-up");
    if (batch.model.solidCount == 0) return;
    setUp<<<dim3(batch.maskWords, views), lanes, 0, stream.get()>>>(batch);
    checkLaunch("launch the projector's set-up");
    if (!mayBeDeep(batch.model.solidCount, batch.detector)) return;
    findDeepest<<<dim3(batch.tilesAcross, batch.tilesDown, views), lanes, 0, stream.get()>>>(batch);
    checkLaunch("count the shapes of each tile");
}

}  // namespace phantomscope::gpu::device
