// The shapes that take the shortcuts: one warp for each tile of cells, all in float32.
#include "gpu/device/cell_math.cuh"
#include "gpu/device/kernels.h"
#include "gpu/device/warp.cuh"

namespace phantomscope::gpu::device {
namespace {

constexpr int warpsPerBlock = 2;
constexpr int tileCells = tileColumns * tileRows;
static_assert(tileColumns == lanes && tileCells <= 256, "a lane owns a column, and a byte names a cell");

/// A centre near the silhouette, whose q keeps its own digits. The coarse x and y are exact, and so are their squares
/// together with what an FMA says that those lose.
__device__ CellCenter<float> exactCenterOf(const Shadow& shadow, float column, float row) {
    const float across = column - shadow.map.originColumn;
    const float down = row - shadow.map.originRow;
    const auto xOf = [&](const MapTerms& map) {
        return across * map.xPerColumn + (down * map.xPerRow + map.xAtOrigin);
    };
    const auto yOf = [&](const MapTerms& map) { return down * map.yPerRow + map.yAtOrigin; };
    const float x = xOf(shadow.coarse), fineX = xOf(shadow.fine);
    const float y = yOf(shadow.coarse), fineY = yOf(shadow.fine);
    const float xx = __fmul_rn(x, x);
    const float yy = __fmul_rn(y, y);
    const float rest = (fmaf(x, x, -xx) + fmaf(y, y, -yy)) + (fineX * (2 * x + fineX) + fineY * (2 * y + fineY));
    return {column, row, x + fineX, y + fineY, ((1 - fmaxf(xx, yy)) - fminf(xx, yy)) - rest};
}

__device__ void storeRun(float* top, int columns, const float (&values)[tileRows]) {
#pragma unroll
    for (int row = 0; row < tileRows; ++row) top[row * columns] = values[row];
}

/// A warp's scratch in shared memory.
struct TileMemory {
    float sums[tileCells];
    std::uint8_t queue[tileCells];
};

/// One warp's sums for a tile. A lane owns one of its columns.
class Tile {
public:
    __device__ Tile(const Sampling& sampling, const Obliquity& obliquity, TileMemory& memory, int across, int down)
        : sampling_(sampling),
          obliquity_(obliquity),
          memory_(memory),
          firstColumn_(across * tileColumns),
          firstRow_(down * tileRows) {}

    static __device__ int lane() { return threadIdx.x; }
    static __device__ CellBox boxAt(int across, int down) {
        return {across * tileColumns, (across + 1) * tileColumns, down * tileRows, (down + 1) * tileRows};
    }

    __device__ __forceinline__ void add(const Shadow& shadow) {
        const CellCenter<float> middle = Run::middleOf(shadow, float(column()), float(firstRow_));
        float q[tileRows];
#pragma unroll
        for (int row = 0; row < tileRows; ++row) q[row] = Run::qInRow(shadow.map, middle, row);
        // A run whose ends are interior is so throughout.
        if (__all_sync(allLanes, fminf(q[0], q[tileRows - 1]) > shadow.innerQ)) {
            blank_ = false;
            addInterior<true>(shadow, middle, q);
            return;
        }
        float most = q[0];
#pragma unroll
        for (int row = 1; row < tileRows; ++row) most = fmaxf(most, q[row]);
        if (!__any_sync(allLanes, most > shadow.outerQ)) return;
        blank_ = false;
        if (__any_sync(allLanes, most > shadow.innerQ)) addInterior<false>(shadow, middle, q);
        addSilhouette(shadow, q);
    }

    /// `top` is this lane's first cell, and the image has `rows` from there on.
    __device__ __forceinline__ void store(float* top, int columns, int rows, bool adds) {
        if (memoryInUse_) {
#pragma unroll
            for (int row = 0; row < tileRows; ++row) sums_[row] += memory_.sums[row * tileColumns + lane()];
        }
        if (!blank_) {
#pragma unroll
            for (int row = 0; row < tileRows; ++row) {
                sums_[row] = __fmul_rn(sums_[row], secantAt(obliquity_, float(column()), float(firstRow_) + row));
            }
        }
        if (!adds && rows >= tileRows) return storeRun(top, columns, sums_);
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            if (row < rows) top[row * columns] = (adds ? top[row * columns] : 0) + sums_[row];
        }
    }

private:
    using Run = InteriorRun<float>;

    __device__ int column() const {
        return firstColumn_ + lane();
    }

    /// Works out every row and keeps those that are interior. With no branch, the rows overlap in the pipeline.
    template <bool all>
    __device__ __forceinline__ void addInterior(const Shadow& shadow, const CellCenter<float>& middle,
                                                const float (&q)[tileRows]) {
        const Run run(shadow, obliquity_, sampling_.laplacianShare, middle);
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const float sum = fmaf(run.meanInRow(row, q[row]), shadow.scale, sums_[row]);
            sums_[row] = all || q[row] > shadow.innerQ ? sum : sums_[row];
        }
    }

    /// Queues the cells that need sub-rays and deals them out again, so that the whole warp works on them.
    __device__ __forceinline__ void addSilhouette(const Shadow& shadow, const float (&q)[tileRows]) {
        const CellBox box = shadow.box;
        unsigned needed = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            if (q[row] > shadow.outerQ && q[row] <= shadow.innerQ) needed |= 1U << row;
        }
        const unsigned beforeBox = (1U << max(box.firstRow - firstRow_, 0)) - 1;
        const unsigned beforeEnd = (1U << min(box.endRow - firstRow_, tileRows)) - 1;
        needed &= column() >= box.firstColumn && column() < box.endColumn ? beforeEnd & ~beforeBox : 0;
        if (!memoryInUse_) {
#pragma unroll
            for (int row = 0; row < tileRows; ++row) memory_.sums[row * tileColumns + lane()] = 0;
            memoryInUse_ = true;
        }

        int queued = 0;
#pragma unroll
        for (int row = 0; row < tileRows; ++row) {
            const bool mine = needed >> row & 1;
            const unsigned all = __ballot_sync(allLanes, mine);
            if (mine) memory_.queue[queued + __popc(all & ((1U << lane()) - 1))] = row * tileColumns + lane();
            queued += __popc(all);
        }
        __syncwarp();
        for (int place = lane(); place < queued; place += lanes) {
            const int cell = memory_.queue[place];
            const CellCenter<float> center =
                exactCenterOf(shadow, float(firstColumn_ + cell % tileColumns), float(firstRow_ + cell / tileColumns));
            memory_.sums[cell] += silhouetteMean(shadow, obliquity_, sampling_, center);
        }
        __syncwarp();
    }

    const Sampling& sampling_;
    const Obliquity& obliquity_;
    TileMemory& memory_;
    int firstColumn_, firstRow_;
    float sums_[tileRows] = {};  ///< The interior cells' sums. The other cells' are in memory.
    bool memoryInUse_ = false;
    bool blank_ = true;
};

/// Walks the bits of one tile's masks, in order. The whole warp calls it together.
class TileShapes {
public:
    /// For masks of one word, which is already known.
    __device__ explicit TileShapes(unsigned word) : bits_(word) {}
    __device__ explicit TileShapes(Range words) : nextWord_(words.first), endWord_(words.end) {}

    /// The next solid's index, or -1. `wordAt` gives any word of the tile's mask.
    template <class WordAt>
    __device__ int next(WordAt wordAt) {
        if (bits_ == 0) {
            for (; holders_ == 0; nextWord_ += lanes) {
                if (nextWord_ >= endWord_) return -1;
                mine_ = nextWord_ + Tile::lane() < endWord_ ? wordAt(nextWord_ + Tile::lane()) : 0;
                holders_ = __ballot_sync(allLanes, mine_ != 0);
            }
            const int holder = takeLowest(holders_);
            bits_ = __shfl_sync(allLanes, mine_, holder);
            firstSolid_ = (nextWord_ - lanes + holder) * lanes;
        }
        return firstSolid_ + takeLowest(bits_);
    }

private:
    static __device__ int takeLowest(unsigned& bits) {
        const int lowest = __ffs(bits) - 1;
        bits &= bits - 1;
        return lowest;
    }

    int nextWord_ = 0, endWord_ = 0;
    unsigned mine_ = 0;     ///< This lane's word, of the 32 before the next.
    unsigned holders_ = 0;  ///< The lanes whose words are still to do.
    unsigned bits_ = 0;
    int firstSolid_ = 0;
};

/// A warp sums `tilesPerWarp` tiles, one below the other. The shadows are the batch's if `few` has a negative count.
/// One kernel serves both, so that both round alike.
__global__ void __launch_bounds__(lanes* warpsPerBlock, 16)
    projectTiles(const PS_GRID_CONSTANT TileBatch batch, const PS_GRID_CONSTANT FewShadows few, const Launch launch,
                 int tilesPerWarp) {
    static_assert(sizeof batch + sizeof few < 4000 && FewShadows::maxSolids <= lanes);
    __shared__ TileMemory memory[warpsPerBlock];
    const int lane = Tile::lane();
    const int view = launch.views.first + blockIdx.z;
    const int across = blockIdx.x * warpsPerBlock + threadIdx.y;
    if (across >= batch.tilesAcross) return;
    const int firstDown = launch.tileRows.first + blockIdx.y * tilesPerWarp;
    const int tiles = min(launch.tileRows.end - firstDown, tilesPerWarp);
    const bool binned = few.count < 0;
    const Obliquity obliquity = binned ? batch.frames[view].obliquity : few.obliquity;
    const Shadow* shadows =
        binned ? batch.shadows + static_cast<std::size_t>(view) * batch.model.solidCount : few.shadows;
    const auto wordOf = [&](int tile, int word) {
        return batch.maskOfColumn(view, across)[word] & batch.maskOfRow(view, firstDown + tile)[word];
    };

    // With up to 32 shapes, each lane fetches the whole mask of one of the tiles.
    const bool oneWord = batch.maskWords <= 1;
    unsigned mask = 0;
    if (!binned) {
        const CellBox box = Tile::boxAt(across, firstDown);
        mask = __ballot_sync(allLanes, lane < few.count && shadows[lane].box.meets(box));
    } else if (batch.maskWords == 1 && lane < tiles) {
        mask = wordOf(lane, 0);
    }

    const int columns = batch.detector.columns;
    const bool inImage = across * tileColumns + lane < columns;
    float* top =
        batch.images + view * batch.detector.cells() + (firstDown * tileRows * columns + across * tileColumns + lane);
    for (int index = 0; index < tiles; ++index, top += tileRows * columns) {
        const int rows = batch.detector.rows - (firstDown + index) * tileRows;
        const unsigned word = __shfl_sync(allLanes, mask, index);
        if (oneWord && word == 0 && rows >= tileRows) {
            if (inImage) storeRun(top, columns, {});
            continue;
        }
        Tile tile(batch.sampling, obliquity, memory[threadIdx.y], across, firstDown + index);
        TileShapes shapes = oneWord ? TileShapes(word) : TileShapes(launch.words);
        for (int solid; (solid = shapes.next([&](int place) { return wordOf(index, place); })) >= 0;) {
            if (shadows[solid].method == Method::Shortcut) tile.add(shadows[solid]);
        }
        if (inImage) tile.store(top, columns, rows, launch.words.first > 0);
    }
}

void launchTiles(const TileBatch& batch, const FewShadows& few, const Launch& launch, const Stream& stream) {
    // Starting a warp costs more than a light tile does, but a launch must keep enough warps to fill any card.
    const std::size_t tiles = std::size_t{1} * launch.views.size() * launch.tileRows.size() * batch.tilesAcross;
    const int tilesPerWarp = batch.maskWords > 1 ? 1 : std::clamp<std::size_t>(tiles >> 16U, 1, lanes);
    const dim3 grid(dividedUp(batch.tilesAcross, warpsPerBlock), dividedUp(launch.tileRows.size(), tilesPerWarp),
                    launch.views.size());
    projectTiles<<<grid, dim3(lanes, warpsPerBlock), 0, stream.get()>>>(batch, few, launch, tilesPerWarp);
    checkLaunch("launch the projector");
}

}  // namespace

void launchTiles(const TileBatch& batch, const Launch& launch, const Stream& stream) {
    FewShadows none{};
    none.count = -1;
    launchTiles(batch, none, launch, stream);
}

void launchTiles(const TileBatch& batch, const FewShadows& few, const Stream& stream) {
    launchTiles(batch, few, {{0, 1}, {0, batch.tilesDown}, {0, batch.tilesAcross}, {0, 1}, {}}, stream);
}

}  // namespace phantomscope::gpu::device
