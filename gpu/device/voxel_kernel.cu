#include "gpu/device/kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {
namespace {

static_assert(StripMasks::columns == lanes && solidsPerWord == lanes);

/// A warp takes the solids of one word, and marks them in the strips that they may touch.
__global__ void markSolids(ModelView model, Slab slab, int slice, StripMasks masks) {
    const int index = blockIdx.x * lanes + threadIdx.x;
    const Solid& solid = model.solids[min(index, model.solidCount - 1)];
    const Vec3 reach = reachOf(solid);
    const auto whichTouch = [&](int firstColumn, int columns, int firstRow, int rows) {
        const Vec3 first = slab.centerOf(firstColumn, firstRow, slice);
        const Vec3 last = slab.centerOf(firstColumn + columns - 1, firstRow + rows - 1, slice);
        return __ballot_sync(allLanes, index < model.solidCount && mayTouch(solid, reach, first, last, slab.voxelMm()));
    };
    const auto mark = [](std::uint32_t* mask, unsigned bits) {
        if (threadIdx.x == 0 && bits != 0) mask[blockIdx.x] = bits;
    };
    const Volume& volume = slab.volume;
    if (whichTouch(0, volume.columns, 0, volume.rows) == 0) return;
    for (int strip = 0; strip < masks.across; ++strip) {
        mark(masks.ofColumn(strip), whichTouch(strip * StripMasks::columns, StripMasks::columns, 0, volume.rows));
    }
    for (int strip = 0; strip < masks.down; ++strip) {
        mark(masks.ofRow(strip), whichTouch(0, volume.columns, strip * StripMasks::rows, StripMasks::rows));
    }
}

/// Calls `visit` with each solid that may touch this block's voxels, in order. A whole warp must call it.
template <class Visit>
__device__ void forEachSolid(const StripMasks& masks, Visit visit) {
    for (int first = 0; first < masks.words; first += lanes) {
        const int word = first + threadIdx.x;
        const unsigned mine = word < masks.words ? masks.ofColumn(blockIdx.x)[word] & masks.ofRow(blockIdx.y)[word] : 0;
        for (unsigned holders = __ballot_sync(allLanes, mine != 0); holders != 0; holders &= holders - 1) {
            const int holder = __ffs(holders) - 1;
            for (unsigned bits = __shfl_sync(allLanes, mine, holder); bits != 0; bits &= bits - 1) {
                visit((first + holder) * solidsPerWord + __ffs(bits) - 1);
            }
        }
    }
}

/// A warp paints 32 voxels of one row.
template <class Value>
__global__ void paintVoxels(ModelView model, Slab slab, int slice, StripMasks masks, Range samples, double* sums,
                            Value* voxels) {
    const int row = blockIdx.y * StripMasks::rows + threadIdx.y;
    if (row >= slab.volume.rows) return;
    const int column = blockIdx.x * lanes + threadIdx.x;
    const int voxel = row * slab.volume.columns + column;
    const bool inVolume = column < slab.volume.columns;

    double sum = samples.first > 0 && inVolume ? sums[voxel] : 0;
    for (int sample = samples.first; sample < samples.end; ++sample) {
        const Vec3 point = slab.centerOf(column, row, slice) + slab.offsetOf(sample);
        double density = 0;
        forEachSolid(masks, [&](int index) {
            const Solid& solid = model.solids[index];
            if (contains(solid, model.planes, point)) density = painted(density, solid, model.overlap);
        });
        sum += density;
    }
    if (!inVolume) return;
    sums[voxel] = sum;
    voxels[voxel] = static_cast<Value>(slab.unit.of(sum / slab.samples()));
}

}  // namespace

void launchStripMasks(const ModelView& model, const Slab& slab, int slice, const StripMasks& masks,
                      const Stream& stream) {
    if (model.solidCount == 0) return;
    check(cudaMemsetAsync(masks.bits, 0, masks.size() * sizeof(std::uint32_t), stream.get()), "launch the voxelizer");
    markSolids<<<masks.words, lanes, 0, stream.get()>>>(model, slab, slice, masks);
    checkLaunch("launch the voxelizer");
}

template <class Value>
void launchVoxels(const ModelView& model, const Slab& slab, int slice, const StripMasks& masks, Range samples,
                  double* sums, Value* voxels, const Stream& stream) {
    const dim3 grid(masks.across, masks.down);
    paintVoxels<<<grid, dim3(lanes, StripMasks::rows), 0, stream.get()>>>(model, slab, slice, masks, samples, sums,
                                                                          voxels);
    checkLaunch("launch the voxelizer");
}

template void launchVoxels(const ModelView&, const Slab&, int, const StripMasks&, Range, double*, float*,
                           const Stream&);
template void launchVoxels(const ModelView&, const Slab&, int, const StripMasks&, Range, double*, double*,
                           const Stream&);

}  // namespace phantomscope::gpu::device
