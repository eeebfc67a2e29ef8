// The per-ray path, in two passes. In the first each warp sums the smooth cells of one patch, and queues its edge cells
// in groups. The second deals out those groups, since edge cells lie along lines and a few warps would have all the
// work.
#include "gpu/device/patch_solids.cuh"

namespace phantomscope::gpu::device {
namespace {

constexpr int warpsPerBlock = tileColumns / patchColumns;
constexpr int patchesDown = tileRows / patchRows;
static_assert(patchColumns * patchRows == lanes && patchesDown * patchRows == tileRows);

/// Sets how many registers a thread may have.
constexpr int blocksPerMultiprocessor = 5;
/// How many lanes share the sub-rays of one edge cell, if it has enough of them.
constexpr int lanesPerCell = 16;

constexpr int wordsOfAQueuedPatch = sizeof(QueuedPatch) / sizeof(int);

enum class Pass : std::uint8_t { WriteSmoothCells, AddSmoothCells, AddQueuedCells };

/// Moves on to the next group of a patch's edge cells, or from an empty group to the first. Returns false after the
/// last.
__device__ bool advance(EdgeGroup& group, const Patch& patch, int subRays) {
    // Small groups spread better, but each lane should have a few sub-rays.
    const int largest = lanes >> (31 - __clz(min(lanesPerCell, max(1, subRays / 4))));
    group.first += group.size;
    const int left = __popc(patch.edgeCells) - group.first;
    if (left <= 0) return false;
    group.size = left >= largest ? largest : groupSizeFor(left, subRays, lanes);
    return true;
}

/// Takes a group that no other warp has, and loads its patch. Returns false if none is left.
__device__ bool take(const EdgeQueue& queue, EdgeGroup& group, Patch& patch) {
    const unsigned index = claim(queue.counts->taken, 1);
    if (index >= queue.counts->groups) return false;
    group = queue.groups[index];
    const int* record = queue.words + group.patch;
    const QueuedPatch queued = *reinterpret_cast<const QueuedPatch*>(record);
    __syncwarp();
    if (threadIdx.x == 0) static_cast<QueuedPatch&>(patch) = queued;
    for (int place = threadIdx.x; place < queued.count; place += lanes)
        patch.list[place] = record[wordsOfAQueuedPatch + place];
    __syncwarp();
    return true;
}

/// One warp's work on one patch.
template <bool withLayers, bool spectral>
class PatchTracer {
public:
    __device__ PatchTracer(const TileBatch& batch, const Launch& launch, Patch& patch)
        : batch_(batch), launch_(launch), patch_(patch) {}

    /// Writes the patch but for the sub-rays of its edge cells. Returns whether it has any, and notes them.
    __device__ __forceinline__ bool sumSmoothCells(bool adds) const {
        const int lane = threadIdx.x;
        const bool inImage =
            patch_.columnOf(lane) < batch_.detector.columns && patch_.rowOf(lane) < batch_.detector.rows;
        if (!__any_sync(allLanes, inImage)) return false;
        PatchSolids solids(batch_, launch_.words, patch_);
        if (withLayers && batch_.model.solidCount > limit::hitsOfACell && solids.depth() > limit::hitsOfACell) {
            if (inImage) cellAt(lane) = solids.giveUp();
            return false;
        }
        solids.find();
        float mean = 0;
        unsigned edgeCells = 0;
        if (!patch_.whole || patch_.count > 0) {
            SolidSummary summary{};
            solids.forEach(summary);
            bool isEdge = true;
            if (patch_.whole && batch_.grid.subsamples > 1) {
                const float value = smoothValue(solids, summary, isEdge);
                if (launch_.subRays.first == 0) mean = value;
            }
            edgeCells = __ballot_sync(allLanes, inImage && isEdge);
            if (lane == 0) {
                patch_.edgeCells = edgeCells;
                patch_.summary = summary;
            }
        } else if (adds) {
            return false;
        }
        if (inImage) cellAt(lane) = __fadd_rn(adds ? cellAt(lane) : 0, mean);
        __syncwarp();
        return edgeCells != 0;
    }

    /// Returns false, with nothing queued, if the queue is full.
    __device__ __forceinline__ bool queueEdgeCells(const EdgeQueue& queue) const {
        const int lane = threadIdx.x;
        EdgeGroup mine{};
        int groups = 0;
        for (EdgeGroup group{}; advance(group, patch_, launch_.subRays.size()); ++groups) {
            if (groups == lane) mine = group;
        }
        // A patch also pays for its groups in words, so that the words are the first to run out.
        const unsigned words = max(wordsOfAQueuedPatch + patch_.count, EdgeQueue::wordsPerGroup * groups);
        mine.patch = claim(queue.counts->words, words);
        if (mine.patch + words > EdgeQueue::wordRoom) return false;
        const unsigned firstGroup = claim(queue.counts->groups, groups);
        if (lane < groups) queue.groups[firstGroup + lane] = mine;
        int* record = queue.words + mine.patch;
        if (lane == 0) *reinterpret_cast<QueuedPatch*>(record) = patch_;
        for (int place = lane; place < patch_.count; place += lanes)
            record[wordsOfAQueuedPatch + place] = patch_.list[place];
        return true;
    }

    /// Traces `size` of the patch's edge cells. Spare lanes repeat the last one.
    __device__ __forceinline__ void addGroup(int first, int size) const {
        const int lane = threadIdx.x;
        const int count = __popc(patch_.edgeCells);
        const int member = first + (lane & (size - 1));
        const int cell = count == lanes ? member : __fns(patch_.edgeCells, 0, min(member, count - 1) + 1);
        const int sizeBits = __ffs(size) - 1;
        const SubRayShare<float> share{float(patch_.columnOf(cell)), float(patch_.rowOf(cell)), float(lane >> sizeBits),
                                       launch_.subRays.first,        launch_.subRays.end,       lanes >> sizeBits};
        PatchSolids solids(batch_, launch_.words, patch_);
        constexpr int room = withLayers ? thresholds::maxCutsOnDevice : 0;
        const SolidSummary summary = patch_.summary;
        const bool writes = lane < size && member < count;
        if constexpr (spectral) {
            IntensitySum<float> sum =
                tracedIntensities<room>(solids, batch_.planes, batch_.grid, summary, share, batch_.nodes);
            // The cell holds the attenuation of the sub-rays of earlier launches.
            const IntensitySum<float> earlier{writes && share.first > 0 ? cellAt(cell) : endless<float>, 0,
                                              writes ? float(share.first) : 0};
            float least = fminf(sum.least, earlier.least);
            for (int step = size; step < lanes; step *= 2) least = fminf(least, __shfl_xor_sync(allLanes, least, step));
            sum = {least, sum.shortfallBelow(least) + earlier.shortfallBelow(least), float(share.end)};
            for (int step = size; step < lanes; step *= 2)
                sum.shortfall += __shfl_xor_sync(allLanes, sum.shortfall, step);
            if (writes) cellAt(cell) = sum.mean();
        } else {
            float mean = tracedShare<room>(solids, batch_.planes, batch_.grid, summary, share);
            for (int step = size; step < lanes; step *= 2) mean += __shfl_xor_sync(allLanes, mean, step);
            if (writes) cellAt(cell) = __fadd_rn(cellAt(cell), mean);
        }
    }

private:
    /// The whole value of this lane's cell if it is smooth, and otherwise the part that need not be traced.
    __device__ __forceinline__ float smoothValue(PatchSolids& solids, const SolidSummary& summary, bool& isEdge) const {
        const auto column = float(patch_.columnOf(threadIdx.x));
        const auto row = float(patch_.rowOf(threadIdx.x));
        if constexpr (spectral) {
            SlopedPaths<float> paths(summary.materials);
            SmoothSum<float, withLayers, SlopedPaths<float>> smooth(batch_.grid, batch_.planes, summary, column, row,
                                                                    &paths);
            solids.keepTraced(smooth);
            float edge = smooth.edgeCells();
            const float attenuation = smoothAttenuation(batch_.nodes, paths, batch_.grid, edge);
            isEdge = edge > 0;
            return isEdge ? 0 : attenuation;
        } else {
            SmoothSum<float, withLayers> smooth(batch_.grid, batch_.planes, summary, column, row);
            solids.keepTraced(smooth);
            isEdge = smooth.edgeCells() > 0;
            return smooth.mean();
        }
    }

    __device__ float& cellAt(int cell) const {
        const Detector& detector = batch_.detector;
        return batch_
            .images[patch_.view * detector.cells() + patch_.rowOf(cell) * detector.columns + patch_.columnOf(cell)];
    }

    const TileBatch& batch_;
    const Launch& launch_;
    Patch& patch_;
};

/// In the first pass a block takes one row of patches in a tile, and itself traces the edge cells that it cannot queue.
/// Both passes do that with the same instructions, so a full queue changes no value.
template <bool withLayers, bool spectral>
__global__ void __launch_bounds__(lanes* warpsPerBlock, blocksPerMultiprocessor)
    tracePatches(const PS_GRID_CONSTANT TileBatch batch, const PS_GRID_CONSTANT Launch launch,
                 const PS_GRID_CONSTANT EdgeQueue queue, Pass pass) {
    __shared__ Patch patches[warpsPerBlock];
    Patch& patch = patches[threadIdx.y];
    if (threadIdx.x == 0) {
        patch.view = launch.views.first + blockIdx.z;
        patch.firstColumn = (launch.tileColumns.first + blockIdx.x) * tileColumns + threadIdx.y * patchColumns;
        patch.firstRow = launch.tileRows.first * tileRows + blockIdx.y * patchRows;
        patch.whole = true;
    }
    __syncwarp();
    const PatchTracer<withLayers, spectral> tracer(batch, launch, patch);
    const bool fromQueue = pass == Pass::AddQueuedCells;
    if (!fromQueue) {
        if (!tracer.sumSmoothCells(pass == Pass::AddSmoothCells)) return;
        if (patch.whole && batch.grid.subsamples > 1 && tracer.queueEdgeCells(queue)) return;
    }
    EdgeGroup group{};
    while (fromQueue ? take(queue, group, patch) : advance(group, patch, launch.subRays.size())) {
        tracer.addGroup(group.first, group.size);
    }
}

}  // namespace

void launchTracing(const TileBatch& batch, const Launch& launch, const EdgeQueue& queue, bool adds,
                   const Stream& stream) {
    const auto kernel = batch.hasSpectrum()       ? tracePatches<true, true>
                        : batch.model.hasLayers() ? tracePatches<true, false>
                                                  : tracePatches<false, false>;
    const auto launchPass = [&](dim3 grid, Pass pass) {
        kernel<<<grid, dim3(lanes, warpsPerBlock), 0, stream.get()>>>(batch, launch, queue, pass);
        checkLaunch("launch the projector");
    };
    check(cudaMemsetAsync(queue.counts, 0, sizeof(EdgeQueue::Counts), stream.get()), "launch the projector");
    launchPass(dim3(launch.tileColumns.size(), launch.tileRows.size() * patchesDown, launch.views.size()),
               adds ? Pass::AddSmoothCells : Pass::WriteSmoothCells);
    if (batch.grid.subsamples == 1) return;
    launchPass(stream.multiprocessors() * blocksPerMultiprocessor, Pass::AddQueuedCells);
}

}  // namespace phantomscope::gpu::device
