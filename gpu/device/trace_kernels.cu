// The per-ray path: one warp for each patch of cells, whose sub-rays meet the solids together.
#include "gpu/device/cell_math.cuh"
#include "gpu/device/kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {
namespace {

constexpr int warpsPerBlock = tileColumns / patchColumns;
constexpr int patchesDown = tileRows / patchRows;
static_assert(patchColumns * patchRows == lanes && patchesDown * patchRows == tileRows);

/// The solids that a patch may meet, from the last to the first. The whole warp must call its members together.
/// Their list is in shared memory. If it has no room for them all, every pass goes through the masks again.
class PatchSolids {
public:
    static constexpr int room = 512;

    __device__ PatchSolids(const TileBatch& batch, Range words, int view, int firstColumn, int firstRow, int* list)
        : batch_(batch), words_(words), view_(view), firstColumn_(firstColumn), firstRow_(firstRow), list_(list) {
        whole_ = fill(words.end) == words.first;
        if (whole_ && batch.grid.subsamples > 1) dropThoseThatMiss();
    }

    __device__ int column() const { return firstColumn_ + threadIdx.x % patchColumns; }
    __device__ int row() const { return firstRow_ + threadIdx.x / patchColumns; }
    __device__ bool empty() const { return whole_ && count_ == 0; }

    template <class Visit>
    __device__ void forEach(Visit& visit) {
        forEachIndex([&](int solid) { visit(raysOf(solid)); });
    }

    __device__ float settle(int subRay, float excess, float integral) const {
        if (!__any_sync(allLanes, excess > 0)) return integral;
        const float exact = exactIntegral(*this, subRay, excess > 0);
        return excess > 0 ? exact : integral;
    }

private:
    __device__ const LocalRays& raysOf(int solid) const {
        return batch_.rays[static_cast<std::size_t>(view_) * batch_.model.solidCount + solid];
    }

    template <class Visit>
    __device__ void forEachIndex(Visit visit) {
        int end = whole_ ? words_.first : words_.end;
        do {
            if (!whole_) end = fill(end);
            for (int place = 0; place < count_; ++place) visit(list_[place]);
        } while (end > words_.first);
    }

    /// Lists solids from the words of the masks before `end`, last first. Returns the end of those still to do.
    __device__ int fill(int end) {
        const std::uint32_t* inColumn = batch_.maskOfColumn(view_, firstColumn_ / tileColumns);
        const std::uint32_t* inRow = batch_.maskOfRow(view_, firstRow_ / tileRows);
        const Shadow* shadows = batch_.shadows + static_cast<std::size_t>(view_) * batch_.model.solidCount;
        const CellBox patch{firstColumn_, firstColumn_ + patchColumns, firstRow_, firstRow_ + patchRows};
        const int lane = threadIdx.x;
        __syncwarp();
        count_ = 0;
        for (; end > words_.first; end -= lanes) {
            const int mine = end - 1 - lane;
            const unsigned present = mine >= words_.first ? __brev(inColumn[mine] & inRow[mine]) : 0;
            for (unsigned holders = __ballot_sync(allLanes, present != 0); holders != 0; holders &= holders - 1) {
                const int holder = __ffs(holders) - 1;
                if (count_ > room - lanes) {
                    __syncwarp();
                    return end - holder;
                }
                const int solid = (end - holder) * lanes - 1 - lane;
                const bool meets = (__shfl_sync(allLanes, present, holder) >> lane & 1) != 0 &&
                                   shadows[solid].method == Method::PerRay && shadows[solid].box.meets(patch);
                const unsigned others = __ballot_sync(allLanes, meets);
                if (meets) list_[count_ + __popc(others & ((1U << lane) - 1))] = solid;
                count_ += __popc(others);
            }
        }
        __syncwarp();
        return words_.first;
    }

    __device__ void dropThoseThatMiss() {
        int kept = 0;
        for (int place = 0; place < count_; ++place) {
            const int solid = list_[place];
            const float meets = mayMeet(raysOf(solid), batch_.planes, batch_.grid, float(column()), float(row()));
            __syncwarp();
            if (!__any_sync(allLanes, meets > 0)) continue;
            if (threadIdx.x == 0) list_[kept] = solid;
            ++kept;
        }
        count_ = kept;
        __syncwarp();
    }

    /// Out of line and on a copy, so that the rare path does not claim the common one's registers.
    static __device__ __noinline__ float exactIntegral(PatchSolids solids, int subRay, bool needed) {
        const TileBatch& batch = solids.batch_;
        exact::SubRay ray(batch.model, batch.frames[solids.view_], batch.detector, solids.column(), solids.row(),
                          subRay);
        do {
            solids.forEachIndex([&](int solid) {
                if (needed) ray.meet(solid);
            });
        } while (__any_sync(allLanes, ray.finishRound()));
        return float(ray.integral());
    }

    const TileBatch& batch_;
    Range words_;
    int view_, firstColumn_, firstRow_;
    int* list_;
    int count_;
    bool whole_;
};

template <Overlap overlap>
__global__ void __launch_bounds__(lanes* warpsPerBlock, 5)
    tracePatches(const PS_GRID_CONSTANT TileBatch batch, const Launch launch, bool adds) {
    __shared__ int lists[warpsPerBlock][PatchSolids::room];
    const Detector& detector = batch.detector;
    const int view = launch.views.first + blockIdx.z;
    const int firstColumn = (launch.tileColumns.first + blockIdx.x) * tileColumns + threadIdx.y * patchColumns;
    const int firstRow = launch.tileRows.first * tileRows + blockIdx.y * patchRows;
    if (firstColumn >= detector.columns || firstRow >= detector.rows) return;

    PatchSolids solids(batch, launch.words, view, firstColumn, firstRow, lists[threadIdx.y]);
    if (solids.empty() && adds) return;
    constexpr int room = overlap == Overlap::Replace ? thresholds::maxCutsOnDevice : 1;
    const float mean = solids.empty()
                           ? 0
                           : tracedMean<overlap, room>(solids, batch.planes, batch.grid, float(solids.column()),
                                                       float(solids.row()), launch.subRays.first, launch.subRays.end);
    if (solids.column() >= detector.columns || solids.row() >= detector.rows) return;
    float& cell = batch.images[view * detector.cells() + solids.row() * detector.columns + solids.column()];
    cell = __fadd_rn(adds ? cell : 0, mean);
}

}  // namespace

void launchTracing(const TileBatch& batch, const Launch& launch, bool adds, const Stream& stream) {
    const auto kernel =
        batch.model.overlap == Overlap::Add ? tracePatches<Overlap::Add> : tracePatches<Overlap::Replace>;
    const dim3 grid(launch.tileColumns.size(), launch.tileRows.size() * patchesDown, launch.views.size());
    kernel<<<grid, dim3(lanes, warpsPerBlock), 0, stream.get()>>>(batch, launch, adds);
    checkLaunch("launch the projector");
}

}  // namespace phantomscope::gpu::device
