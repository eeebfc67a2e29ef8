#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "gpu/errors.h"
#include "gpu/math/bounds.h"
#include "gpu/math/voxels.h"

namespace phantomscope::gpu::host {

/// Paints one row of voxels, solid by solid, for each of their samples.
template <class Value>
void voxelizeRow(const Model& model, const std::vector<Vec3>& reaches, const Slab& slab, int row, int slice,
                 Value* voxels, const StopCheck& stop) {
    const int columns = slab.volume.columns;
    const double voxelMm = slab.voxelMm();
    const Vec3 first = slab.centerOf(0, row, slice);
    const Vec3 last = slab.centerOf(columns - 1, row, slice);
    std::vector<std::size_t> inRow;
    for (std::size_t index = 0; index < model.solids.size(); ++index) {
        if (mayTouch(model.solids[index], reaches[index], first, last, voxelMm)) inRow.push_back(index);
    }

    std::vector<double> sums(columns);
    std::vector<double> densities;
    for (int sample = 0; sample < slab.samples() && !inRow.empty(); ++sample) {
        throwIfStopped(stop);
        const Vec3 offset = slab.offsetOf(sample);
        densities.assign(columns, 0);
        for (const std::size_t index : inRow) {
            const Solid& solid = model.solids[index];
            const double center = (solid.centerMm.x - first.x) / voxelMm;
            const double reach = reaches[index].x / voxelMm + 2;
            const int end = detail::clampedIndex(center + reach, columns);
            for (int column = detail::clampedIndex(center - reach, columns); column < end; ++column) {
                if (contains(solid, model.planes.data(), slab.centerOf(column, row, slice) + offset)) {
                    densities[column] = painted(densities[column], solid, model.overlap);
                }
            }
        }
        for (int column = 0; column < columns; ++column) sums[column] += densities[column];
    }
    std::ranges::transform(sums, voxels, [&](double sum) { return static_cast<Value>(sum / slab.samples()); });
}

template <class Value>
void voxelize(const Model& model, const Slab& slab, int slices, Value* voxels, const StopCheck& stop) {
    std::vector<Vec3> reaches(model.solids.size());
    std::ranges::transform(model.solids, reaches.begin(), reachOf);
    const int rows = slab.volume.rows;
    tbb::parallel_for(0, slices * rows, [&](int line) {
        voxelizeRow(model, reaches, slab, line % rows, line / rows,
                    voxels + static_cast<std::size_t>(line) * slab.volume.columns, stop);
    });
}

}  // namespace phantomscope::gpu::host
