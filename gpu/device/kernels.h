// Every kernel launch. The .cu files hold nothing else, since clang-tidy cannot read them.
// Pointers are to device memory. A launch is checked, and not waited for.
#pragma once

#include <cstdint>

#include "gpu/device/runtime.h"
#include "gpu/math/exposure.h"
#include "gpu/math/shadow.h"
#include "gpu/math/voxels.h"
#include "gpu/statistics.h"

namespace phantomscope::gpu::device {

/// Writes ~question. Returns the launch's status, for the caller to explain.
cudaError_t launchProbe(int question, int* answer, const Stream& stream);

/// One warp sums one tile.
inline constexpr int tileColumns = 32;
inline constexpr int tileRows = 8;

/// A batch of views for the tuned kernels.
///
/// Shapes are binned by two masks, with one bit for each solid: one for each column of tiles and one for each row.
/// A tile's shapes are the AND of its two. That keeps them in order, and needs no atomics or sorting.
struct TileBatch {
    Detector detector;
    Sampling sampling;
    SubRayGrid grid;
    Overlap overlap;
    const Plane* planes;
    int tilesAcross, tilesDown;
    int solidCount, maskWords;
    Solid* solids;
    ViewFrame* frames;     ///< [view]
    Shadow* shadows;       ///< [view][solid]
    std::uint32_t* masks;  ///< [view][tilesAcross + tilesDown][maskWords]
    float* work;           ///< [view], in float32 sub-rays; summed by the set-up unless null.
    float* images;         ///< [view][row][column]
};

/// One view of a few solids fits in a launch's arguments, which spares the live picture two copies to the card.
struct SmallScene {
    static constexpr int maxSolids = 16;
    ViewFrame frame;
    Solid solids[maxSolids];
};

void launchSetUp(const TileBatch& batch, int views, const Stream& stream);
/// Also stores the scene in the batch's `solids` and `frames`.
void launchSetUp(const TileBatch& batch, const SmallScene& scene, const Stream& stream);
void launchTiles(const TileBatch& batch, int firstView, int views, int firstTile, int endTile, const Stream& stream);

void launchReference(const ModelView& model, const Pose& pose, const Detector& detector, int firstCell, int endCell,
                     double* image, const Stream& stream);

template <class Value>
void launchStatistics(const Value* cells, std::size_t count, const Detector& detector, const CellFilter& filter,
                      Statistics* result, DeviceArray<std::byte>& scratch, const Stream& stream);

template <class Value>
void launchExposure(Value* cells, int count, const Exposure& exposure, std::uint64_t view, const Stream& stream);

/// Adds some of one slice's samples to `sums`, and writes the voxels as they then stand.
template <class Value>
void launchVoxels(const ModelView& model, const Slab& slab, int slice, int firstSample, int endSample, double* sums,
                  Value* voxels, const Stream& stream);

}  // namespace phantomscope::gpu::device
