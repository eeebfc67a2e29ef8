// The voxel projector and its transpose, once for the CPU and for CUDA.
//
// `Loops` is the hardware: host/host_loops.h or device/device_loops.cuh. It owns arrays, runs a function object for
// each voxel or ray, and has the shear and its transpose, which the two lay out differently.
#pragma once

#include <numeric>

#include "gpu/iterative/sheet_layout.h"

namespace phantomscope::gpu {

/// Copies voxels between the order of a volume and that of math/sheets.h.
struct ReorderVoxels {
    const float* from;
    float* to;
    glm::ivec3 size;
    bool intoSheetOrder;

    PS_HOST_DEVICE void operator()(const glm::ivec3& voxel, std::int64_t place) const {
        const std::int64_t inVolume = (std::int64_t{voxel.z} * size.y + voxel.y) * size.x + voxel.x;
        to[intoSheetOrder ? place : inVolume] = from[intoSheetOrder ? inVolume : place];
    }
};

// A function of a ray gets it with its warp and its place among the images, and returns what to scatter.

struct ReadRay {
    const float* sheets;
    float* images;

    PS_HOST_DEVICE float operator()(const CellRay& /*ray*/, const Warp& warp, std::int64_t place,
                                    glm::vec2& /*sums*/) const {
        images[place] = warp.valueIn(sheets);
        return 0;
    }
};

struct ScatterRay {
    const float* images;

    PS_HOST_DEVICE float operator()(const CellRay& /*ray*/, const Warp& /*warp*/, std::int64_t place,
                                    glm::vec2& /*sums*/) const {
        return images[place];
    }
};

/// A layout's batches, in the memory of the hardware.
template <class Loops>
class LoadedBatches {
public:
    LoadedBatches(Loops& loops, const SheetLayout& layout)
        : views_(loops.copyOf(layout.views())), sheets_(loops.copyOf(layout.sheets())) {
        for (std::size_t index = 0; index < layout.batchCount(); ++index)
            batches_.push_back(layout.batch(index, views_.get(), sheets_.get()));
    }

    std::span<const SheetBatch> all() const { return batches_; }

private:
    typename Loops::template Array<ViewRays> views_;
    typename Loops::template Array<Sheet> sheets_;
    std::vector<SheetBatch> batches_;
};

template <class Loops>
class VoxelPair final : public VoxelProjector {
public:
    /// `hardware` is the number of threads, or of the card.
    VoxelPair(const VoxelScan& scan, int hardware)
        : loops_(hardware),
          layout_(inScanOrder(scan)),
          batches_(loops_, layout_),
          size_(scan.volume.columns, scan.volume.rows, scan.volume.slices),
          voxels_(scan.volume.voxels()),
          volume_(loops_.zeros(voxels_)),
          reordered_(loops_.zeros(voxels_)),
          sheets_(loops_.zeros(layout_.mostCells())),
          images_(loops_.zeros(layout_.mostViews() * scan.detector.cells())) {}

    void project(const float* voxels, float* views, const StopCheck& stop) override {
        loops_.copy(volume_.get(), voxels, voxels_);
        loops_.forEachVoxel(size_, ReorderVoxels{volume_.get(), reordered_.get(), size_, true});
        for (const SheetBatch& batch : batches_.all()) {
            const std::size_t cells = batch.viewCount * batch.detector.cells();
            loops_.shear(batch, reordered_.get(), sheets_.get(), stop);
            loops_.forEachRay(batch, ReadRay{sheets_.get(), images_.get()}, nullptr);
            loops_.copy(views, images_.get(), cells);
            views += cells;
        }
    }

    void backproject(const float* views, float* voxels, const StopCheck& stop) override {
        loops_.clear(reordered_.get(), voxels_);
        for (const SheetBatch& batch : batches_.all()) {
            const std::size_t cells = batch.viewCount * batch.detector.cells();
            loops_.copy(images_.get(), views, cells);
            loops_.forEachRay(batch, ScatterRay{images_.get()}, sheets_.get());
            loops_.addTransposedShear(batch, sheets_.get(), reordered_.get(), stop);
            views += cells;
        }
        loops_.forEachVoxel(size_, ReorderVoxels{reordered_.get(), volume_.get(), size_, false});
        loops_.copy(voxels, volume_.get(), voxels_);
    }

private:
    static SheetLayout inScanOrder(const VoxelScan& scan) {
        std::vector<int> views(scan.poses.size());
        std::iota(views.begin(), views.end(), 0);
        SheetLayout layout(scan);
        layout.add(views, true);
        return layout;
    }

    Loops loops_;
    SheetLayout layout_;
    LoadedBatches<Loops> batches_;
    glm::ivec3 size_;
    std::size_t voxels_;
    typename Loops::template Array<float> volume_, reordered_, sheets_, images_;
};

}  // namespace phantomscope::gpu
