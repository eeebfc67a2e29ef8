#include "gpu/host/host_loops.h"

#include "gpu/iterative/sart.h"

namespace phantomscope::gpu {
namespace host {
namespace {

/// The columns of a sheet that one task sums.
constexpr int columnsInTask = 128;

/// The shear of one slab is separable, so a line of voxels is resampled once for all the columns that it touches.
class SlabOverlaps {
public:
    void find(const Sheet& sheet, int slab, int firstColumn, int endColumn) {
        const auto slabs = static_cast<float>(slab - sheet.lastReached);
        list(across_, sheet.across, slabs, firstColumn, endColumn);
        list(up_, sheet.up, slabs, 0, across_.empty() ? 0 : sheet.up.cells);
        line_.resize(sheet.up.cells);
    }

    /// Calls `visit` with each line of voxels, and the columns that share it.
    template <class Visit>
    void forEachLine(Visit visit) const {
        for (auto first = across_.begin(); first != across_.end() && !up_.empty();) {
            const auto end =
                std::find_if(first, across_.end(), [&](const Overlap& next) { return next.voxel != first->voxel; });
            visit(first->voxel, std::span(first, end));
            first = end;
        }
    }

    void project(const Sheet& sheet, const float* slab, float* cells) {
        forEachLine([&](std::int64_t offset, std::span<const Overlap> columns) {
            float* line = clearedLine();
            for (const Overlap& row : up_) line[row.cell] += row.weight * slab[offset + row.voxel];
            for (const Overlap& column : columns)
                addRows(column.weight, line, cells + std::ptrdiff_t{column.cell} * sheet.up.cells);
        });
    }

    void backproject(const Sheet& sheet, const float* cells, float* slab) {
        forEachLine([&](std::int64_t offset, std::span<const Overlap> columns) {
            float* line = clearedLine();
            for (const Overlap& column : columns)
                addRows(column.weight, cells + std::ptrdiff_t{column.cell} * sheet.up.cells, line);
            for (const Overlap& row : up_) slab[offset + row.voxel] += row.weight * line[row.cell];
        });
    }

private:
    struct Overlap {
        std::int64_t voxel;  ///< Its offset in the slab.
        int cell;
        float weight;
    };

    static void list(std::vector<Overlap>& overlaps, const SheetAxis& axis, float slabs, int firstCell, int endCell) {
        overlaps.clear();
        for (int cell = firstCell; cell < endCell; ++cell) {
            forEachVoxelOf(axis, slabs, cell, [&](int voxel, float weight) {
                overlaps.push_back({voxel * axis.stride, cell, weight});
            });
        }
    }

    float* clearedLine() {
        std::ranges::fill(line_, 0.0F);
        return line_.data();
    }

    void addRows(float weight, const float* __restrict from, float* __restrict to) const {
        const int last = up_.back().cell;
        for (int row = up_.front().cell; row <= last; ++row) to[row] += weight * from[row];
    }

    std::vector<Overlap> across_, up_;
    std::vector<float> line_;
};

}  // namespace

void HostLoops::shear(const SheetBatch& batch, const float* voxels, float* sheets, const StopCheck& stop) {
    clear(sheets, batch.cells);
    forEach(batch.sheetCount, [&](std::int64_t index) {
        const Sheet& sheet = batch.sheets[index];
        tbb::parallel_for(0, sheet.across.cells, columnsInTask, [&](int first) {
            throwIfStopped(stop);
            SlabOverlaps overlaps;
            for (int slab = sheet.firstSlab; slab < sheet.endSlab; ++slab) {
                overlaps.find(sheet, slab, first, std::min(first + columnsInTask, sheet.across.cells));
                overlaps.project(sheet, voxels + slab * sheet.stride, sheets + sheet.firstCell);
            }
        });
    });
}

void HostLoops::addTransposedShear(const SheetBatch& batch, const float* sheets, float* voxels, const StopCheck& stop) {
    for (int axis = 0; axis < 3; ++axis) {
        forEach(batch.size[axis], [&](std::int64_t slab) {
            throwIfStopped(stop);
            SlabOverlaps overlaps;
            for (const Sheet& sheet : std::span(batch.sheets, batch.sheetCount)) {
                if (sheet.axis != axis || slab < sheet.firstSlab || slab >= sheet.endSlab) continue;
                overlaps.find(sheet, static_cast<int>(slab), 0, sheet.across.cells);
                overlaps.backproject(sheet, sheets + sheet.firstCell, voxels + slab * sheet.stride);
            }
        });
    }
}

}  // namespace host

std::unique_ptr<VoxelProjector> makeCpuVoxelProjector(const VoxelScan& scan, int threads) {
    return std::make_unique<VoxelPair<host::HostLoops>>(scan, threads);
}

std::unique_ptr<IterativeSolver> makeCpuSolver(const IterativeSetup& setup, int threads) {
    return std::make_unique<Sart<host::HostLoops>>(setup, threads);
}

}  // namespace phantomscope::gpu
