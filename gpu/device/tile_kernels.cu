// The tuned projector: a float64 set-up for each shape and view, then one warp for each tile of cells.
#include "gpu/device/kernels.h"

namespace phantomscope::gpu::device {
namespace {

#define PS_PER_CELL __device__ __forceinline__

// The approximate instructions are good to about one unit in the last place. nvcc's default division and
// square root cost three times as much.
PS_PER_CELL float reciprocal(float value) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

PS_PER_CELL float inverseRoot(float value) {
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

// The argument is a q, which is at most 1, and saturating is free on the preceding FMA.
PS_PER_CELL float rootOfPositive(float value) {
    float result;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(__saturatef(value)));
    return result;
}

PS_PER_CELL double reciprocal(double value) {
    return 1 / value;
}

PS_PER_CELL double root(double value) {
    return sqrt(value);
}

PS_PER_CELL double rootOfPositive(double value) {
    return value > 0 ? sqrt(value) : 0;
}

PS_PER_CELL double lesser(double a, double b) {
    return fmin(a, b);
}

PS_PER_CELL double greater(double a, double b) {
    return fmax(a, b);
}

#include "gpu/math/cell_mean.inl"

constexpr int lanes = 32;
constexpr unsigned allLanes = ~0U;
constexpr int warpsPerBlock = 4;
constexpr int tileCells = tileColumns * tileRows;
static_assert(tileColumns == lanes && tileCells <= 256, "a lane owns a column, and a byte names a cell");

/// Roughly what a shadow costs, in float32 sub-rays. Float64 is priced as on a consumer card.
__device__ float workOf(const Shadow& shadow, const Sampling& sampling) {
    if (shadow.box.empty()) return 0;
    const float columns = shadow.box.columns();
    const float rows = shadow.box.rows();
    const float subRays = sampling.count * sampling.count;
    if (shadow.method == Method::PerRay) return 128 * columns * rows * subRays;
    return 4 * (columns + tileColumns) * (rows + tileRows) + 6 * (columns + rows) * subRays;
}

/// A block is one warp, whose 32 solids make one word of each mask.
__global__ void __launch_bounds__(lanes) setUp(const __grid_constant__ TileBatch batch) {
    const std::size_t view = blockIdx.y;
    const int lane = threadIdx.x;
    const int solid = blockIdx.x * lanes + lane;
    CellBox box;
    if (solid < batch.solidCount) {
        const Shadow shadow = shadowOf(batch.solids[solid], batch.frames[view], batch.detector);
        batch.shadows[view * batch.solidCount + solid] = shadow;
        if (!shadow.box.empty()) box = shadow.box;
        if (batch.work != nullptr) atomicAdd(&batch.work[view], workOf(shadow, batch.sampling));
    }
    std::uint32_t* masks = batch.masks + view * (batch.tilesAcross + batch.tilesDown) * batch.maskWords + blockIdx.x;
    const auto writeMasks = [&](int strips, int size, int first, int end) {
        for (int strip = 0; strip < strips; ++strip, masks += batch.maskWords) {
            const unsigned bits = __ballot_sync(allLanes, first < (strip + 1) * size && end > strip * size);
            if (lane == 0) *masks = bits;
        }
    };
    writeMasks(batch.tilesAcross, tileColumns, box.firstColumn, box.endColumn);
    writeMasks(batch.tilesDown, tileRows, box.firstRow, box.endRow);
}

/// Kept out of line, so that the rare path does not claim the common one's registers.
__device__ __noinline__ float perRayCell(const Solid& solid, const ViewFrame& frame, int subsamples, int column,
                                         int row) {
    return static_cast<float>(perRayMean<double>(ballFrameOf(solid, frame), frame, subsamples, column, row));
}

/// A warp's sums for its tile. Interior cells stay in their lane's registers. Cells that need sub-rays are
/// queued in shared memory and dealt out again, so that the whole warp works on them.
class TileSum {
public:
    struct Shared {
        float sums[tileCells];
        std::uint8_t queue[tileCells];
    };

    __device__ TileSum(const TileBatch& batch, Shared& shared, int view, int firstColumn, int firstRow)
        : batch_(batch), shared_(shared), view_(view), firstColumn_(firstColumn), firstRow_(firstRow) {}

    __device__ void add(int solid) {
        const Shadow& shadow = batch_.shadows[static_cast<std::size_t>(view_) * batch_.solidCount + solid];
        const Obliquity obliquity = batch_.frames[view_].obliquity;
        const unsigned needSubRays = addInterior(shadow, obliquity);
        if (!__any_sync(allLanes, needSubRays != 0)) return;

        const int queued = enqueue(needSubRays);
        for (int place = lane(); place < queued; place += lanes) {
            const int cell = shared_.queue[place];
            const int column = firstColumn_ + cell % tileColumns;
            const int row = firstRow_ + cell / tileColumns;
            if (shadow.method == Method::Shortcut) {
                const auto exact = centerOf<double>(shadow.exactMap, column, row);
                const CellCenter<float> center{float(column), float(row), float(exact.x), float(exact.y),
                                               float(exact.q)};
                shared_.sums[cell] += silhouetteMean(shadow, obliquity, batch_.sampling, center);
            } else {
                shared_.sums[cell] +=
                    perRayCell(batch_.solids[solid], batch_.frames[view_], batch_.sampling.count, column, row);
            }
        }
        __syncwarp();
    }

    __device__ void store() const {
        const Detector& detector = batch_.detector;
        const int column = firstColumn_ + lane();
        if (column >= detector.columns) return;
        float* cell = batch_.images + view_ * detector.cells() + firstRow_ * detector.columns + column;
#pragma unroll
        for (int row = 0; row < tileRows; ++row, cell += detector.columns) {
            const float fromSubRays = sharedInUse_ ? shared_.sums[row * tileColumns + lane()] : 0;
            if (firstRow_ + row < detector.rows) *cell = sums_[row] + fromSubRays;
        }
    }

private:
    static __device__ int lane() {
        return threadIdx.x;
    }

    /// Returns one bit for each row in which this lane's cell needs sub-rays.
    __device__ unsigned addInterior(const Shadow& inMemory, const Obliquity& obliquity) {
        const Shadow shadow = inMemory;
        const int column = firstColumn_ + lane();
        unsigned needSubRays = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const auto center = centerOf(shadow.map, float(column), float(firstRow_) + row);
            if (center.q > shadow.innerQ) {
                sums_[row] += interiorMean(shadow, obliquity, batch_.sampling, center);
            } else if (center.q > shadow.outerQ) {
                needSubRays |= 1U << row;
            }
        }
        const CellBox& box = shadow.box;
        if (column < box.firstColumn || column >= box.endColumn) return 0;
        const unsigned beforeBox = (1U << max(box.firstRow - firstRow_, 0)) - 1;
        const unsigned beforeEnd = (1U << min(box.endRow - firstRow_, tileRows)) - 1;
        return needSubRays & beforeEnd & ~beforeBox;
    }

    __device__ int enqueue(unsigned needSubRays) {
        int queued = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const int cell = row * tileColumns + lane();
            const bool needed = needSubRays >> row & 1;
            const unsigned others = __ballot_sync(allLanes, needed);
            if (needed) shared_.queue[queued + __popc(others & ((1U << lane()) - 1))] = cell;
            if (!sharedInUse_) shared_.sums[cell] = 0;
            queued += __popc(others);
        }
        sharedInUse_ = true;
        __syncwarp();
        return queued;
    }

    const TileBatch& batch_;
    Shared& shared_;
    int view_, firstColumn_, firstRow_;
    float sums_[tileRows] = {};
    bool sharedInUse_ = false;
};

__global__ void __launch_bounds__(lanes* warpsPerBlock, 8)
    projectTiles(const __grid_constant__ TileBatch batch, int firstView, int firstTile, int endTile) {
    __shared__ TileSum::Shared shared[warpsPerBlock];
    const int tile = firstTile + blockIdx.x * warpsPerBlock + threadIdx.y;
    if (tile >= endTile) return;
    const int view = firstView + blockIdx.y;
    const int across = tile % batch.tilesAcross;
    const int down = tile / batch.tilesAcross;
    const std::size_t firstStrip = static_cast<std::size_t>(view) * (batch.tilesAcross + batch.tilesDown);
    const std::uint32_t* inColumn = batch.masks + (firstStrip + across) * batch.maskWords;
    const std::uint32_t* inRow = batch.masks + (firstStrip + batch.tilesAcross + down) * batch.maskWords;

    TileSum sum(batch, shared[threadIdx.y], view, across * tileColumns, down * tileRows);
    for (int firstWord = 0; firstWord < batch.maskWords; firstWord += lanes) {
        const int word = firstWord + threadIdx.x;
        const unsigned present = word < batch.maskWords ? inColumn[word] & inRow[word] : 0;
        for (unsigned holders = __ballot_sync(allLanes, present != 0); holders != 0; holders &= holders - 1) {
            const int holder = __ffs(holders) - 1;
            for (unsigned bits = __shfl_sync(allLanes, present, holder); bits != 0; bits &= bits - 1) {
                sum.add((firstWord + holder) * lanes + __ffs(bits) - 1);
            }
        }
    }
    sum.store();
}

}  // namespace

void launchSetUp(const TileBatch& batch, int views, const Stream& stream) {
    if (batch.solidCount == 0) return;
    setUp<<<dim3(batch.maskWords, views), lanes, 0, stream.get()>>>(batch);
    checkLaunch("launch the projector's set-up");
}

void launchTiles(const TileBatch& batch, int firstView, int views, int firstTile, int endTile, const Stream& stream) {
    const dim3 grid(dividedUp(endTile - firstTile, warpsPerBlock), views);
    projectTiles<<<grid, dim3(lanes, warpsPerBlock), 0, stream.get()>>>(batch, firstView, firstTile, endTile);
    checkLaunch("launch the projector");
}

}  // namespace phantomscope::gpu::device
