#include "gpu/device/kernels.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int lanes = 32;
constexpr int rowsPerBlock = 4;

/// A warp paints 32 voxels of one row. Its lanes sift the solids together, 32 at a time.
template <class Value>
__global__ void paintVoxels(ModelView model, Slab slab, int slice, int firstSample, int endSample, double* sums,
                            Value* voxels) {
    const int row = blockIdx.y * rowsPerBlock + threadIdx.y;
    if (row >= slab.volume.rows) return;
    const int column = blockIdx.x * lanes + threadIdx.x;
    const Vec3 first = slab.centerOf(blockIdx.x * lanes, row, slice);
    const Vec3 last = slab.centerOf(blockIdx.x * lanes + lanes - 1, row, slice);
    const int voxel = row * slab.volume.columns + column;
    const bool inVolume = column < slab.volume.columns;

    double sum = firstSample > 0 && inVolume ? sums[voxel] : 0;
    for (int sample = firstSample; sample < endSample; ++sample) {
        const Vec3 point = slab.centerOf(column, row, slice) + slab.offsetOf(sample);
        double density = 0;
        for (int base = 0; base < model.solidCount; base += lanes) {
            const Solid* mine = model.solids + base + threadIdx.x;
            const bool near =
                base + threadIdx.x < model.solidCount && mayTouch(*mine, reachOf(*mine), first, last, slab.voxelMm());
            for (unsigned bits = __ballot_sync(~0U, near); bits != 0; bits &= bits - 1) {
                const Solid& solid = model.solids[base + __ffs(bits) - 1];
                if (contains(solid, model.planes, point)) density = painted(density, solid, model.overlap);
            }
        }
        sum += density;
    }
    if (!inVolume) return;
    sums[voxel] = sum;
    voxels[voxel] = static_cast<Value>(sum / slab.samples());
}

}  // namespace

template <class Value>
void launchVoxels(const ModelView& model, const Slab& slab, int slice, int firstSample, int endSample, double* sums,
                  Value* voxels, const Stream& stream) {
    const dim3 grid(dividedUp(slab.volume.columns, lanes), dividedUp(slab.volume.rows, rowsPerBlock));
    paintVoxels<<<grid, dim3(lanes, rowsPerBlock), 0, stream.get()>>>(model, slab, slice, firstSample, endSample, sums,
                                                                      voxels);
    checkLaunch("launch the voxelizer");
}

template void launchVoxels(const ModelView&, const Slab&, int, int, int, double*, float*, const Stream&);
template void launchVoxels(const ModelView&, const Slab&, int, int, int, double*, double*, const Stream&);

}  // namespace phantomscope::gpu::device
