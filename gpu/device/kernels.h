// Every kernel launch. The .cu files hold nothing else, since clang-tidy cannot read them.
// Pointers are to device memory. A launch is checked, and not waited for.
#pragma once

#include <cstdint>
#include <optional>

#include "gpu/device/launch_plan.h"
#include "gpu/device/runtime.h"
#include "gpu/math/energy_nodes.h"
#include "gpu/math/exposure.h"
#include "gpu/math/local_rays.h"
#include "gpu/math/shadow.h"
#include "gpu/math/voxels.h"
#include "gpu/statistics.h"

namespace phantomscope::gpu::reference {
struct Energies;
}

namespace phantomscope::gpu::device {

/// Writes ~question. Returns the launch's status, for the caller to explain.
cudaError_t launchProbe(int question, int* answer, const Stream& stream);

/// A batch of views for the tuned kernels.
///
/// Shapes are binned by two masks, with one bit for each solid: one for each column of tiles and one for each row.
/// A tile's shapes are the AND of its two. That keeps them in order, and needs no atomics or sorting.
struct TileBatch {
    Detector detector;
    Sampling sampling;
    RayGrid grid;
    LayeredView model;
    const ClipPlane<float>* planes;
    EnergyNodes nodes;  ///< If there are any, every solid takes Method::PerRay, and the cells get attenuations.
    int materials;
    int tilesAcross, tilesDown;
    int maskWords;
    const ViewFrame* frames;  ///< [view]
    Shadow* shadows;          ///< [view][solid], for those that reach the detector.
    LocalRays* rays;          ///< [view][solid], for those of them that take Method::PerRay.
    std::uint32_t* masks;     ///< [view][tilesAcross + tilesDown][maskWords]
    ViewLoad* loads;          ///< [view]
    float* images;            ///< [view][row][column]

    PS_HOST_DEVICE bool hasSpectrum() const { return nodes.groups > 0; }
    /// Whether a sub-ray must meet all of its solids in one launch.
    bool needsWholeRays() const { return hasSpectrum() || model.hasLayers(); }
    PS_HOST_DEVICE std::uint32_t* maskOfColumn(std::size_t view, int across) const {
        return masks + (view * (tilesAcross + tilesDown) + across) * maskWords;
    }
    PS_HOST_DEVICE std::uint32_t* maskOfRow(std::size_t view, int down) const {
        return maskOfColumn(view, tilesAcross + down);
    }
};

/// One view of a few solids that all take the shortcuts. The host sets them up faster than a launch could, and they
/// fit in a launch's arguments, so the live picture needs one launch and no copy.
struct FewShadows {
    static constexpr int maxSolids = 16;
    Obliquity obliquity;
    int count;
    Shadow shadows[maxSolids];
};

/// Some of the edge cells of one patch, which one warp traces.
struct EdgeGroup {
    unsigned patch;  ///< Its place among the queue's words.
    std::uint8_t first, size;
};

/// The edge cells that the per-ray path's first pass leaves to its second. Their order varies, and changes no value.
struct EdgeQueue {
    static constexpr unsigned wordRoom = 1U << 21U;
    static constexpr int wordsPerGroup = 4;
    static constexpr unsigned groupRoom = wordRoom / wordsPerGroup;

    struct Counts {
        unsigned words, groups, taken;
    };

    Counts* counts;
    int* words;  ///< The patches, each with its list of solids.
    EdgeGroup* groups;
};

/// A sub-ray that takes several launches, as it stands between them.
struct DeepRay {
    exact::LineIntegral integral;
    int word;                ///< The word of the masks that it has reached, going down.
    std::uint32_t bits = 0;  ///< The solids of that word that are still to meet.
    bool finished = false;
    int material = 0;  ///< With a spectrum, it is traced once for each.
    float pathsMm[maxMaterials] = {};
};

/// Some of the cells of one view that `launchTracing` left as NaN.
struct DeepCells {
    const int* indices;
    int count;
    DeepRay* rays;  ///< [cell][sub-ray]
    int* anyUnfinished;
};

void launchSetUp(const TileBatch& batch, int views, const Stream& stream);
void launchTiles(const TileBatch& batch, const Launch& launch, const Stream& stream);
/// Takes only the detector and the image from the batch.
void launchTiles(const TileBatch& batch, const FewShadows& few, const Stream& stream);
void launchTracing(const TileBatch& batch, const Launch& launch, const EdgeQueue& queue, bool adds,
                   const Stream& stream);
void launchDeepRays(const TileBatch& batch, int view, const DeepCells& cells, bool starts, const Stream& stream);
/// Writes the cells, once all their rays are finished.
void launchDeepMeans(const TileBatch& batch, int view, const DeepCells& cells, const Stream& stream);

void launchReference(const ModelView& model, const reference::Energies& energies, const Pose& pose,
                     const Detector& detector, int firstCell, int endCell, double* image, const Stream& stream);

template <class Value>
void launchStatistics(const Value* cells, std::size_t count, const Detector& detector, const CellFilter& filter,
                      Statistics* result, DeviceArray<std::byte>& scratch, const Stream& stream);

template <class Value>
void launchExposure(Value* cells, const Value* variances, int count, const Readout& readout, const LawView& law,
                    std::uint64_t view, const Stream& stream);

/// Turns attenuations into line integrals.
void launchLineIntegrals(float* cells, std::size_t count, const LawView& law, const Stream& stream);

template <class Value>
void launchBlend(Value* cells, const Value* others, std::size_t count, double share, const std::optional<LawView>& law,
                 const Stream& stream);

/// For each strip of a slice's columns, and then of its rows, one bit for each solid that may touch it.
struct StripMasks {
    static constexpr int columns = 32;
    static constexpr int rows = 4;

    constexpr std::size_t size() const { return static_cast<std::size_t>(across + down) * words; }
    constexpr std::uint32_t* ofColumn(int strip) const { return bits + static_cast<std::size_t>(strip) * words; }
    constexpr std::uint32_t* ofRow(int strip) const { return ofColumn(across + strip); }

    int across, down, words;
    std::uint32_t* bits;
};

void launchStripMasks(const ModelView& model, const Slab& slab, int slice, const StripMasks& masks,
                      const Stream& stream);

/// Adds some of one slice's samples to `sums`, and writes the voxels as they then stand.
template <class Value>
void launchVoxels(const ModelView& model, const Slab& slab, int slice, const StripMasks& masks, Range samples,
                  double* sums, Value* voxels, const Stream& stream);

}  // namespace phantomscope::gpu::device
