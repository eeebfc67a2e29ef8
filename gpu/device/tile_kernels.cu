// The tuned projector: a float64 set-up for each shape and view, then one warp for each tile of cells.
#include "gpu/device/cell_maths.cuh"
#include "gpu/device/kernels.h"
#include "gpu/math/layers.h"

namespace phantomscope::gpu::device {
namespace {

constexpr int lanes = 32;
constexpr unsigned allLanes = ~0U;
constexpr int warpsPerBlock = 4;
constexpr int tileCells = tileColumns * tileRows;
static_assert(tileColumns == lanes && tileCells <= 256, "a lane owns a column, and a byte names a cell");

/// Roughly what a shadow costs, in float32 sub-rays. Float64 is priced as on a consumer card.
__device__ float workOf(const Shadow& shadow, const TileBatch& batch) {
    if (shadow.box.empty()) return 0;
    const float columns = shadow.box.columns();
    const float rows = shadow.box.rows();
    const float subRays = batch.grid.count * batch.grid.count;
    if (shadow.method == Method::PerRay || batch.overlap == Overlap::Replace) return 128 * columns * rows * subRays;
    return 4 * (columns + tileColumns) * (rows + tileRows) + 6 * (columns + rows) * subRays;
}

/// A block is one warp, whose 32 solids make one word of each mask.
__device__ void setUpWord(const TileBatch& batch, const Solid* solids, const ViewFrame& frame) {
    const std::size_t view = blockIdx.y;
    const int lane = threadIdx.x;
    const int solid = blockIdx.x * lanes + lane;
    CellBox box;
    if (solid < batch.solidCount) {
        const Shadow shadow = shadowOf(solids[solid], frame, batch.detector);
        batch.shadows[view * batch.solidCount + solid] = shadow;
        if (!shadow.box.empty()) box = shadow.box;
        if (batch.work != nullptr) atomicAdd(&batch.work[view], workOf(shadow, batch));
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

__global__ void __launch_bounds__(lanes) setUp(const __grid_constant__ TileBatch batch) {
    setUpWord(batch, batch.solids, batch.frames[blockIdx.y]);
}

__global__ void __launch_bounds__(lanes)
    setUpSmall(const __grid_constant__ TileBatch batch, const __grid_constant__ SmallScene scene) {
    static_assert(SmallScene::maxSolids <= lanes && sizeof batch + sizeof scene <= 4096);
    if (threadIdx.x == 0) batch.frames[0] = scene.frame;
    if (threadIdx.x < batch.solidCount) batch.solids[threadIdx.x] = scene.solids[threadIdx.x];
    setUpWord(batch, batch.solids, scene.frame);
}

/// A warp's scratch in shared memory.
struct TileMemory {
    float sums[tileCells];
    std::uint8_t queue[tileCells];
};

/// Where a tile lies, and its shapes. A lane owns one of its columns.
class TilePlace {
public:
    __device__ TilePlace(const TileBatch& batch, int view, int tile)
        : batch_(batch), view_(view), across_(tile % batch.tilesAcross), down_(tile / batch.tilesAcross) {}

    static __device__ int lane() { return threadIdx.x; }
    __device__ int column() const { return across_ * tileColumns + lane(); }
    __device__ int firstRow() const { return down_ * tileRows; }

    /// The whole warp visits each shape whose box meets the tile, from the last in the list to the first.
    template <class Visit>
    __device__ void forEachShape(Visit visit) const {
        const std::size_t firstStrip = static_cast<std::size_t>(view_) * (batch_.tilesAcross + batch_.tilesDown);
        const std::uint32_t* inColumn = batch_.masks + (firstStrip + across_) * batch_.maskWords;
        const std::uint32_t* inRow = batch_.masks + (firstStrip + batch_.tilesAcross + down_) * batch_.maskWords;
        for (int lastWord = batch_.maskWords - 1; lastWord >= 0; lastWord -= lanes) {
            const int word = lastWord - lane();
            const unsigned present = word >= 0 ? __brev(inColumn[word] & inRow[word]) : 0;
            for (unsigned holders = __ballot_sync(allLanes, present != 0); holders != 0; holders &= holders - 1) {
                const int holder = __ffs(holders) - 1;
                for (unsigned bits = __shfl_sync(allLanes, present, holder); bits != 0; bits &= bits - 1) {
                    const int solid = (lastWord - holder + 1) * lanes - __ffs(bits);
                    visit(solid, batch_.shadows[static_cast<std::size_t>(view_) * batch_.solidCount + solid]);
                }
            }
        }
    }

protected:
    const TileBatch& batch_;
    int view_, across_, down_;
};

/// One warp's sums for a tile, under Overlap::Add.
class Tile : TilePlace {
public:
    __device__ Tile(const TileBatch& batch, TileMemory& memory, int view, int tile)
        : TilePlace(batch, view, tile), memory_(memory) {
#pragma unroll
        for (int row = 0; row < tileRows; ++row) memory_.sums[row * tileColumns + lane()] = 0;
    }

    /// Adds the shapes that take the shortcuts. Returns whether there are others.
    __device__ bool addShortcuts() const {
        float interiorSums[tileRows] = {};
        bool others = false;
        forEachShape([&](int /*solid*/, const Shadow& shadow) {
            if (shadow.method != Method::Shortcut) {
                others = true;
                return;
            }
            const Obliquity obliquity = batch_.frames[view_].obliquity;
            const Cells cells = sortCells(shadow);
            if (__any_sync(allLanes, cells.interior != 0)) addInterior(interiorSums, shadow, obliquity, cells.interior);
            shareOut(cells.needSubRays, [&](int column, int row) {
                const auto exact = centerOf<double>(shadow.exactMap, column, row);
                const CellCenter<float> center{float(column), float(row), float(exact.x), float(exact.y),
                                               float(exact.q)};
                return silhouetteMean(shadow, obliquity, batch_.sampling, center);
            });
        });
#pragma unroll
        for (int row = 0; row < tileRows; ++row) memory_.sums[row * tileColumns + lane()] += interiorSums[row];
        return others;
    }

    __device__ void addPerRay() const {
        forEachShape([&](int solid, const Shadow& shadow) {
            if (shadow.method != Method::PerRay) return;
            shareOut(sortCells(shadow).needSubRays, [&](int column, int row) {
                const ViewFrame& frame = batch_.frames[view_];
                const Target target(batch_.solids[solid], batch_.planes, frame.anchorMm);
                return float(perRayMean<double>(target, frame, batch_.grid, placeOf(batch_.detector, column), row));
            });
        });
    }

    __device__ void store() const {
        const Detector& detector = batch_.detector;
        if (column() >= detector.columns) return;
        float* cell = batch_.images + view_ * detector.cells() + firstRow() * detector.columns + column();
#pragma unroll
        for (int row = 0; row < tileRows; ++row, cell += detector.columns) {
            if (firstRow() + row < detector.rows) *cell = memory_.sums[row * tileColumns + lane()];
        }
    }

private:
    /// One bit for each row of this lane's column.
    struct Cells {
        unsigned interior;
        unsigned needSubRays;
    };

    __device__ CellCenter<float> centerInRow(const Shadow& shadow, int row) const {
        return centerOf(shadow.map, float(column()), float(firstRow()) + row);
    }

    __device__ Cells sortCells(const Shadow& shadow) const {
        unsigned interior = 0;
        unsigned touched = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const float q = centerInRow(shadow, row).q;
            if (q > shadow.innerQ) interior |= 1U << row;
            if (q > shadow.outerQ) touched |= 1U << row;
        }
        const CellBox box = shadow.box;
        const unsigned beforeBox = (1U << max(box.firstRow - firstRow(), 0)) - 1;
        const unsigned beforeEnd = (1U << min(box.endRow - firstRow(), tileRows)) - 1;
        const bool inBox = column() >= box.firstColumn && column() < box.endColumn;
        return {interior, inBox ? touched & ~interior & beforeEnd & ~beforeBox : 0};
    }

    /// Works out every row and keeps those that are interior. With no branch, the rows overlap in the pipeline.
    __device__ void addInterior(float (&sums)[tileRows], const Shadow& shadow, const Obliquity& obliquity,
                                unsigned interior) const {
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const float mean = interiorMean(shadow, obliquity, batch_.sampling, centerInRow(shadow, row));
            sums[row] += interior >> row & 1 ? mean : 0;
        }
    }

    /// Queues the cells that need sub-rays and deals them out again, so that the whole warp works on them.
    template <class Mean>
    __device__ void shareOut(unsigned rows, Mean meanOf) const {
        if (!__any_sync(allLanes, rows != 0)) return;
        int queued = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const bool needed = rows >> row & 1;
            const unsigned others = __ballot_sync(allLanes, needed);
            if (needed) memory_.queue[queued + __popc(others & ((1U << lane()) - 1))] = row * tileColumns + lane();
            queued += __popc(others);
        }
        __syncwarp();
        for (int place = lane(); place < queued; place += lanes) {
            const int cell = memory_.queue[place];
            memory_.sums[cell] += meanOf(across_ * tileColumns + cell % tileColumns, firstRow() + cell / tileColumns);
        }
        __syncwarp();
    }

    TileMemory& memory_;
};

/// Out of line and last, so that the rare path does not claim the common one's registers.
__device__ __noinline__ void finishPerRay(const Tile tile) {
    tile.addPerRay();
    tile.store();
}

__global__ void __launch_bounds__(lanes* warpsPerBlock, 6)
    projectTiles(const __grid_constant__ TileBatch batch, int firstView, int firstTile, int endTile) {
    __shared__ TileMemory memory[warpsPerBlock];
    const int index = firstTile + blockIdx.x * warpsPerBlock + threadIdx.y;
    if (index >= endTile) return;
    const Tile tile(batch, memory[threadIdx.y], firstView + blockIdx.y, index);
    if (tile.addShortcuts()) {
        finishPerRay(tile);
    } else {
        tile.store();
    }
}

/// Overlap::Replace. A block is a tile and a warp one of its rows, whose sub-rays meet the solids together.
__global__ void __launch_bounds__(lanes* tileRows)
    projectReplacing(const __grid_constant__ TileBatch batch, int firstView, int firstTile) {
    const int view = firstView + blockIdx.y;
    const TilePlace tile(batch, view, firstTile + blockIdx.x);
    const Detector& detector = batch.detector;
    const int row = tile.firstRow() + threadIdx.y;
    if (row >= detector.rows) return;
    const ViewFrame& frame = batch.frames[view];
    const ColumnPlace<double> place = placeOf(detector, tile.column());
    const CellBox cell{tile.column(), tile.column() + 1, row, row + 1};

    const int n = batch.grid.count;
    double total = 0;
    bool empty = true;
    Layers layers;
    for (int subRay = 0; subRay < n * n && batch.solidCount > 0; ++subRay) {
        const Ray<double> ray = subRayOf<double>(frame, batch.grid, place, row, subRay % n, subRay / n);
        layers.restart();
        do {
            tile.forEachShape([&](int solid, const Shadow& shadow) {
                if (!shadow.box.meets(cell)) return;
                empty = false;
                const Hit<double> hit =
                    hitOf(Target(batch.solids[solid], batch.planes, frame.anchorMm), ray, startOf(frame));
                layers.add(hit.middle + hit.near.enter, hit.middle + hit.near.leave, batch.solids[solid].density);
            });
        } while (__any_sync(allLanes, layers.finishRound()));
        if (__all_sync(allLanes, empty)) break;
        total += layers.integral() * root(ray.step.dot(ray.step));
    }
    if (tile.column() < detector.columns) {
        batch.images[view * detector.cells() + row * detector.columns + tile.column()] = float(total / (n * n));
    }
}

}  // namespace

void launchSetUp(const TileBatch& batch, int views, const Stream& stream) {
    if (batch.solidCount == 0) return;
    setUp<<<dim3(batch.maskWords, views), lanes, 0, stream.get()>>>(batch);
    checkLaunch("launch the projector's set-up");
}

void launchSetUp(const TileBatch& batch, const SmallScene& scene, const Stream& stream) {
    if (batch.solidCount == 0) return;
    setUpSmall<<<1, lanes, 0, stream.get()>>>(batch, scene);
    checkLaunch("launch the projector's set-up");
}

void launchTiles(const TileBatch& batch, int firstView, int views, int firstTile, int endTile, const Stream& stream) {
    if (batch.overlap == Overlap::Replace) {
        projectReplacing<<<dim3(endTile - firstTile, views), dim3(lanes, tileRows), 0, stream.get()>>>(batch, firstView,
                                                                                                       firstTile);
    } else {
        const dim3 grid(dividedUp(endTile - firstTile, warpsPerBlock), views);
        projectTiles<<<grid, dim3(lanes, warpsPerBlock), 0, stream.get()>>>(batch, firstView, firstTile, endTile);
    }
    checkLaunch("launch the projector");
}

}  // namespace phantomscope::gpu::device
