// How the tuned projector cuts its work into launches, each meant to take a small consumer card about 0.1 s.
// A display's watchdog ends a long launch, and work can be cancelled only between them.
//
// Cuts between views and between tiles change no value. Cuts between shapes or sub-rays change the order of a
// sum, so they depend on the view alone, never on its batch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "gpu/math/shadow.h"

namespace phantomscope::gpu::device {

inline constexpr int tileColumns = 32;
inline constexpr int tileRows = runRows;
/// A warp on the per-ray path traces one patch of a tile.
inline constexpr int patchColumns = 8;
inline constexpr int patchRows = 4;
inline constexpr int solidsPerWord = 32;

constexpr int tilesAcrossOf(const Detector& detector) {
    return (detector.columns + tileColumns - 1) / tileColumns;
}

constexpr int tilesDownOf(const Detector& detector) {
    return (detector.rows + tileRows - 1) / tileRows;
}

namespace limit {
/// In the units of shortcutWorkOf.
inline constexpr std::uint64_t shortcutWork = std::uint64_t{1} << 34U;
/// What one warp would do if all of a launch's shapes had their silhouettes all over its tile.
inline constexpr int shortcutWorkOfATile = 1 << 26;
/// Meetings of a sub-ray and a solid: in all, and for one thread.
inline constexpr std::uint64_t hits = std::uint64_t{1} << 29U;
inline constexpr int hitsOfACell = 1 << 12;
/// A cell with more layers than hitsOfACell, or with a float64 ray that needs more rounds of Layers than this, is deep.
/// Its rays are left to launches of their own, which take this many rays, and this many solids or mask words for each.
inline constexpr int roundsOfARay = 8;
inline constexpr int deepRays = 1 << 16;
inline constexpr int stepsOfADeepRay = 1 << 11;
}  // namespace limit

/// What the set-up counts in each view.
struct ViewLoad {
    // The types that CUDA's atomics take.
    unsigned long long shortcutWork;
    unsigned long long tracedCells;
    unsigned long long tracedSolids;
    int deepest;       ///< The most solids that any one tile holds. It is counted only if `mayBeDeep`.
    int hasDeepCells;  ///< The per-ray path sets this.
};

constexpr bool mayBeDeep(int solids, const Detector& detector) {
    return solids * detector.subsamples * detector.subsamples > limit::hitsOfACell;
}

/// Roughly what a shadow costs, in sub-rays of the silhouette.
PS_HOST_DEVICE_INLINE std::uint64_t shortcutWorkOf(const CellBox& box, int subsamples) {
    const std::uint64_t columns = box.columns();
    const std::uint64_t rows = box.rows();
    return 4 * (columns + tileColumns) * (rows + tileRows) + 6 * (columns + rows) * subsamples * subsamples;
}

PS_HOST_DEVICE_INLINE std::uint64_t tracedCellsOf(const CellBox& box) {
    return static_cast<std::uint64_t>(box.columns() + patchColumns) * (box.rows() + patchRows);
}

/// The end is not included.
struct Range {
    int first, end;

    constexpr int size() const { return end - first; }
};

/// The shortcuts always take every column and every sub-ray.
struct Launch {
    Range views;
    Range tileRows, tileColumns;
    Range words;  ///< The words of the masks that the launch covers.
    Range subRays;

    /// Whether an earlier launch of the same plan has written its cells.
    constexpr bool follows() const { return words.first > 0 || subRays.first > 0; }
};

/// The most that one launch takes of each.
struct LaunchSize {
    std::uint64_t tiles;
    int words, subRays;
};

inline constexpr std::uint64_t allTiles = std::uint64_t{1} << 30U;

/// Passes `launch` each piece of these views.
template <class Launcher>
void cutUp(Range views, const Detector& detector, int maskWords, const LaunchSize& most, Launcher& launch) {
    const auto forEachPiece = [](int size, std::uint64_t each, auto visit) {
        const auto step = static_cast<int>(std::clamp<std::uint64_t>(each, 1, std::max(size, 1)));
        for (int first = 0; first < std::max(size, 1); first += step) visit(Range{first, std::min(size, first + step)});
    };
    const int tilesAcross = tilesAcrossOf(detector);
    forEachPiece(tilesDownOf(detector), most.tiles / tilesAcross, [&](Range rows) {
        forEachPiece(tilesAcross, most.tiles, [&](Range columns) {
            forEachPiece(maskWords, most.words, [&](Range words) {
                forEachPiece(detector.subsamples * detector.subsamples, most.subRays, [&](Range subRays) {
                    launch(Launch{views, rows, columns, words, subRays});
                });
            });
        });
    });
}

/// The launches for the shapes that take the shortcuts. They write every cell.
template <class Launcher>
void planShortcuts(std::span<const ViewLoad> loads, const Detector& detector, int maskWords, Launcher launch) {
    const int subRays = detector.subsamples * detector.subsamples;
    // Fetching a shadow costs as much as forty sub-rays in each cell.
    const int mostSolids = limit::shortcutWorkOfATile / (tileColumns * tileRows * (subRays + 40));
    const auto workOf = [&](int view) { return loads[view].shortcutWork + detector.cells(); };
    const auto shallow = [&](int view) { return loads[view].deepest <= mostSolids; };
    for (int first = 0, end = 0; first < std::ssize(loads); first = end) {
        std::uint64_t work = workOf(end++);
        while (end < std::ssize(loads) && shallow(first) && shallow(end) && work + workOf(end) <= limit::shortcutWork) {
            work += workOf(end++);
        }
        const int words = shallow(first) ? maskWords : mostSolids / solidsPerWord;
        const std::uint64_t rows = std::max<std::uint64_t>(1, tilesDownOf(detector) * limit::shortcutWork / work);
        cutUp({first, end}, detector, maskWords, {rows * tilesAcrossOf(detector), words, subRays}, launch);
    }
}

/// The launches of the per-ray path. With `wholeRays`, a sub-ray must meet all of its solids in one launch.
template <class Launcher>
void planTracing(std::span<const ViewLoad> loads, const Detector& detector, int maskWords, bool wholeRays,
                 Launcher launch) {
    const int subRays = detector.subsamples * detector.subsamples;
    // A patch with no solids costs a little too.
    const auto hitsOf = [&](int view) { return loads[view].tracedCells * subRays + detector.cells() / 16; };
    const auto deepestIn = [&](int view) {
        const auto traced = static_cast<int>(loads[view].tracedSolids);
        return std::max(1, loads[view].deepest > 0 ? std::min(loads[view].deepest, traced) : traced);
    };
    const auto shallow = [&](int view) { return !mayBeDeep(deepestIn(view), detector); };
    for (int first = 0, end = 0; first < std::ssize(loads); first = end) {
        LaunchSize most{allTiles, maskWords, subRays};
        std::uint64_t hits = hitsOf(end++);
        if (shallow(first) && hits <= limit::hits) {
            while (end < std::ssize(loads) && shallow(end) && hits + hitsOf(end) <= limit::hits) hits += hitsOf(end++);
        } else {
            const int deepest = std::min(deepestIn(first), limit::hitsOfACell);
            if (deepestIn(first) > deepest && !wholeRays) most.words = deepest / solidsPerWord;
            most.subRays = std::clamp(limit::hitsOfACell / deepest, 1, subRays);
            if (loads[first].tracedCells * most.subRays > limit::hits) {
                most.tiles = limit::hits / deepest / most.subRays / tileColumns / tileRows;
            }
        }
        cutUp({first, end}, detector, maskWords, most, launch);
    }
}

}  // namespace phantomscope::gpu::device
