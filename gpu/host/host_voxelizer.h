#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "gpu/errors.h"
#include "gpu/math/bounds.h"
#include "gpu/math/voxels.h"

namespace phantomscope::gpu::host {

/// A solid that may touch a slice, with the voxels that it may touch there.
struct SolidInSlice {
    const Solid* solid;
    CellBox box;
};

/// Returns the first and the end of the voxels along an axis that a solid may touch. Its centre is measured from that
/// of the first voxel. A sample lies less than half a voxel from its centre, and the rest of the margin is for
/// rounding.
inline std::pair<int, int> voxelsInReach(double centerMm, double reachMm, double voxelMm, int size) {
    return {detail::clampedIndex((centerMm - reachMm) / voxelMm + 0.49, size),
            detail::clampedIndex((centerMm + reachMm) / voxelMm + 1.51, size)};
}

/// Paints one row of voxels, solid by solid, for each of their samples.
template <class Value>
void voxelizeRow(const Model& model, std::span<const SolidInSlice> inRow, const Slab& slab, int row, int slice,
                 Value* voxels, const StopCheck& stop) {
    const int columns = slab.volume.columns;
    std::vector<double> sums(columns);
    std::vector<double> densities;
    for (int sample = 0; sample < slab.samples() && !inRow.empty(); ++sample) {
        throwIfStopped(stop);
        const Vec3 offset = slab.offsetOf(sample);
        densities.assign(columns, 0);
        for (const auto& [solid, box] : inRow) {
            for (int column = box.firstColumn; column < box.endColumn; ++column) {
                if (contains(*solid, model.planes.data(), slab.centerOf(column, row, slice) + offset)) {
                    densities[column] = painted(densities[column], *solid, model.overlap);
                }
            }
        }
        for (int column = 0; column < columns; ++column) sums[column] += densities[column];
    }
    std::ranges::transform(sums, voxels,
                           [&](double sum) { return static_cast<Value>(slab.unit.of(sum / slab.samples())); });
}

/// Sorts the solids into slices, and each slice's into its rows, so that a row sees only those that may touch it.
template <class Value>
void voxelize(const Model& model, const Slab& slab, int slices, Value* voxels, const StopCheck& stop) {
    const int columns = slab.volume.columns;
    const int rows = slab.volume.rows;
    std::vector<SolidInSlice> placed;
    std::vector<std::pair<int, int>> slicesOf;
    for (const Solid& solid : model.solids) {
        const Vec3 center = solid.centerMm - slab.centerOf(0, 0, 0);
        const Vec3 reach = reachOf(solid);
        const auto [firstColumn, endColumn] = voxelsInReach(center.x, reach.x, slab.voxelMm().x, columns);
        const auto [firstRow, endRow] = voxelsInReach(center.y, reach.y, slab.voxelMm().y, rows);
        placed.push_back({&solid, {firstColumn, endColumn, firstRow, endRow}});
        slicesOf.push_back(voxelsInReach(center.z, reach.z, slab.voxelMm().z, slices));
    }
    tbb::parallel_for(0, slices, [&](int slice) {
        std::vector<SolidInSlice> inSlice;
        for (std::size_t index = 0; index < placed.size(); ++index) {
            if (slice >= slicesOf[index].first && slice < slicesOf[index].second) inSlice.push_back(placed[index]);
        }
        tbb::parallel_for(0, rows, [&](int row) {
            std::vector<SolidInSlice> inRow;
            std::ranges::copy_if(inSlice, std::back_inserter(inRow), [&](const SolidInSlice& entry) {
                return entry.box.meets({0, columns, row, row + 1});
            });
            voxelizeRow(model, inRow, slab, row, slice,
                        voxels + (static_cast<std::size_t>(slice) * rows + row) * columns, stop);
        });
    });
}

}  // namespace phantomscope::gpu::host
