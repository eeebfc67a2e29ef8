// The list of solids that one warp of the per-ray path works through.
#pragma once

#include "gpu/device/cell_math.cuh"
#include "gpu/device/kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {

/// What the queue of edge cells keeps of a patch, ahead of its list of solids.
struct QueuedPatch {
    int view, firstColumn, firstRow;
    unsigned edgeCells;  ///< One bit for each cell.
    SolidSummary summary;
    int count;
};

/// What a warp knows of one patch, in shared memory.
struct Patch : QueuedPatch {
    static constexpr int room = 512;

    __device__ int columnOf(int cell) const { return firstColumn + cell % patchColumns; }
    __device__ int rowOf(int cell) const { return firstRow + cell / patchColumns; }

    bool whole;  ///< The list has room for all its solids. If not, every pass goes through the masks again.
    int list[room];
};

/// The solids that a patch may meet, from the last to the first. The whole warp must call its members together.
class PatchSolids {
public:
    __device__ PatchSolids(const TileBatch& batch, Range words, Patch& patch)
        : batch_(batch), words_(words), view_(patch.view), patch_(patch) {}

    /// How many solids the patch's tile holds.
    __device__ int depth() const {
        int count = 0;
        for (int word = threadIdx.x; word < batch_.maskWords; word += lanes) count += __popc(maskAt(word));
        return sumOverWarp(count);
    }

    __device__ void find() {
        const bool whole = fill(words_.end) == words_.first;
        if (threadIdx.x == 0) patch_.whole = whole;
        __syncwarp();
    }

    /// Keeps the solids for which `smooth.add` says so. The list must be whole.
    template <class Sum>
    __device__ void keepTraced(Sum& smooth) {
        const int count = patch_.count;
        int kept = 0;
        for (int place = 0; place < count; ++place) {
            const int solid = patch_.list[place];
            if (!smooth.add(raysOf(solid))) continue;
            __syncwarp();
            if (threadIdx.x == 0) patch_.list[kept] = solid;
            ++kept;
        }
        __syncwarp();
        if (threadIdx.x == 0) patch_.count = kept;
    }

    template <class Visit>
    __device__ void forEach(Visit& visit) {
        forEachIndex([&](int solid) { visit(raysOf(solid)); });
    }

    __device__ float settle(const SubRayShare<float>& share, float subRay, float excess, float integral,
                            int material) const {
        if (!__any_sync(allLanes, excess > 0)) return integral;
        const float exact = exactIntegral(*this, int(share.column), int(share.row), int(subRay), material, excess > 0);
        return excess > 0 ? exact : integral;
    }

    /// Returns the mark of a cell that is left to `launchDeepRays`.
    __device__ float giveUp() const {
        batch_.loads[view_].hasDeepCells = 1;
        return std::numeric_limits<float>::quiet_NaN();
    }

private:
    __device__ const LocalRays& raysOf(int solid) const {
        return batch_.rays[static_cast<std::size_t>(view_) * batch_.model.solidCount + solid];
    }

    __device__ unsigned maskAt(int word) const {
        return batch_.maskOfColumn(view_, patch_.firstColumn / tileColumns)[word] &
               batch_.maskOfRow(view_, patch_.firstRow / tileRows)[word];
    }

    template <class Visit>
    __device__ void forEachIndex(Visit visit) {
        const bool whole = patch_.whole;
        int end = whole ? words_.first : words_.end;
        do {
            if (!whole) end = fill(end);
            const int count = patch_.count;
            for (int place = 0; place < count; ++place) visit(patch_.list[place]);
        } while (end > words_.first);
    }

    /// Lists solids from the words of the masks before `end`, last first. Returns the end of those still to do.
    __device__ int fill(int end) {
        const Shadow* shadows = batch_.shadows + static_cast<std::size_t>(view_) * batch_.model.solidCount;
        const CellBox box{patch_.firstColumn, patch_.firstColumn + patchColumns, patch_.firstRow,
                          patch_.firstRow + patchRows};
        const int lane = threadIdx.x;
        int count = 0;
        const auto finish = [&](int endLeft) {
            if (lane == 0) patch_.count = count;
            __syncwarp();
            return endLeft;
        };
        __syncwarp();
        for (; end > words_.first; end -= lanes) {
            const int mine = end - 1 - lane;
            const unsigned present = mine >= words_.first ? __brev(maskAt(mine)) : 0;
            for (unsigned holders = __ballot_sync(allLanes, present != 0); holders != 0; holders &= holders - 1) {
                const int holder = __ffs(holders) - 1;
                if (count > Patch::room - lanes) return finish(end - holder);
                const int solid = (end - holder) * lanes - 1 - lane;
                const bool meets = (__shfl_sync(allLanes, present, holder) >> lane & 1) != 0 &&
                                   shadows[solid].method == Method::PerRay && shadows[solid].box.meets(box);
                const unsigned others = __ballot_sync(allLanes, meets);
                if (meets) patch_.list[count + __popc(others & ((1U << lane) - 1))] = solid;
                count += __popc(others);
            }
        }
        return finish(words_.first);
    }

    /// Out of line and on a copy, so that the rare path does not claim the common one's registers.
    static __device__ __noinline__ float exactIntegral(PatchSolids solids, int column, int row, int subRay,
                                                       int material, bool needed) {
        const TileBatch& batch = solids.batch_;
        const ViewFrame& frame = batch.frames[solids.view_];
        exact::LineIntegral integral(exact::subRayOf(frame, batch.detector, column, row, subRay), material);
        for (int round = 0; round < limit::roundsOfARay && __any_sync(allLanes, needed); ++round) {
            solids.forEachIndex([&](int solid) {
                if (needed) integral.meet(batch.model, frame, solid);
            });
            needed = integral.finishRound();
        }
        return needed ? solids.giveUp() : float(integral.value());
    }

    const TileBatch& batch_;
    Range words_;
    int view_;
    Patch& patch_;
};

}  // namespace phantomscope::gpu::device
