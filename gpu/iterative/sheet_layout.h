// Lays out the sheets of math/sheets.h for a scan.
#pragma once

#include <span>
#include <vector>

#include "gpu/math/sheets.h"
#include "gpu/voxel_projector.h"

namespace phantomscope::gpu {

/// The views and sheets of several batches, one after another.
class SheetLayout {
public:
    explicit SheetLayout(const VoxelScan& scan);

    /// Adds these views, by their place among the poses, in as many batches as their memory needs. `renumbered` views
    /// count their images from 0 in each batch.
    void add(std::span<const int> views, bool renumbered);

    std::size_t batchCount() const { return batches_.size(); }
    /// For copies of `views` and `sheets`, in any memory.
    SheetBatch batch(std::size_t index, const ViewRays* views, const Sheet* sheets) const;
    const std::vector<ViewRays>& views() const { return views_; }
    const std::vector<Sheet>& sheets() const { return sheets_; }
    /// The most that one batch has.
    std::size_t mostCells() const;
    std::size_t mostViews() const;

private:
    struct Batch {
        std::size_t firstView, firstSheet;
        int views = 0, sheets = 0, mostCells = 0;
        std::int64_t cells = 0;
    };

    VoxelScan scan_;
    glm::ivec3 size_;
    Vec3 voxelMm_;
    std::vector<ViewRays> views_;
    std::vector<Sheet> sheets_;
    std::vector<Batch> batches_;
};

/// A sheet's cell is as wide as this many voxels, or as this share of a detector's cell if that is more.
inline constexpr double sheetCellInVoxels = 0.5, sheetCellInCells = 0.75;

}  // namespace phantomscope::gpu
