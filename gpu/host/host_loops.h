// The CPU as the `Loops` of iterative/voxel_pair.h. No result depends on the number of threads.
#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "gpu/errors.h"
#include "gpu/math/sheets.h"
#include "gpu/threads.h"

namespace phantomscope::gpu::host {

class HostLoops {
public:
    template <class T>
    using Array = std::unique_ptr<T[]>;

    explicit HostLoops(int threads) : arena_(threadsToUse(threads)) {}

    static Array<float> zeros(std::size_t count) { return std::make_unique<float[]>(count); }
    template <class T>
    static Array<T> copyOf(const std::vector<T>& values) {
        Array<T> copy = std::make_unique<T[]>(values.size());
        std::ranges::copy(values, copy.get());
        return copy;
    }
    static void copy(float* to, const float* from, std::size_t count) { std::copy_n(from, count, to); }
    static void clear(float* values, std::size_t count) { std::fill_n(values, count, 0.0F); }

    template <class Work>
    void forEach(std::size_t count, const Work& work) {
        arena_.execute([&] { tbb::parallel_for(std::int64_t{0}, static_cast<std::int64_t>(count), work); });
    }

    template <class Term>
    glm::dvec2 sum(std::size_t count, const Term& term) {
        return arena_.execute([&] {
            return tbb::parallel_deterministic_reduce(
                tbb::blocked_range<std::int64_t>(0, static_cast<std::int64_t>(count), 1 << 16), glm::dvec2(),
                [&](const tbb::blocked_range<std::int64_t>& part, glm::dvec2 total) {
                    for (std::int64_t place = part.begin(); place < part.end(); ++place) total += term(place);
                    return total;
                },
                std::plus());
        });
    }

    template <class Work>
    void forEachVoxel(const glm::ivec3& size, const Work& work) {
        forEach(size.x, [&](std::int64_t x) {
            const Work own = work;  // A copy, which the stores cannot be taken to change.
            std::int64_t place = x * size.y * size.z;
            for (int y = 0; y < size.y; ++y) {
                for (int z = 0; z < size.z; ++z) own({x, y, z}, place++);
            }
        });
    }

    /// Calls `work` for each cell's ray, and returns the total of its sums. With `scattered`, the sheets there become
    /// the transposed warp of what `work` returns.
    template <class Work>
    glm::dvec2 forEachRay(const SheetBatch& batch, const Work& work, float* scattered) {
        if (scattered != nullptr) clear(scattered, batch.cells);
        std::vector<glm::dvec2> totals(batch.viewCount);
        forEach(batch.viewCount, [&](std::int64_t index) {
            const ViewRays view = batch.views[index];
            const Detector detector = batch.detector;
            auto place = static_cast<std::int64_t>(view.image * detector.cells());
            for (int row = 0; row < detector.rows; ++row) {
                glm::vec2 sums{};
                for (int column = 0; column < detector.columns; ++column) {
                    const CellRay ray = view.rayTo(detector, static_cast<float>(column), static_cast<float>(row));
                    const Warp warp(ray, view, batch.sheets, batch.voxelMm);
                    const float value = work(ray, warp, place++, sums);
                    if (value != 0)
                        warp.forEachCell([&](std::int64_t cell, float weight) { scattered[cell] += weight * value; });
                }
                totals[index] += sums;
            }
        });
        return std::accumulate(totals.begin(), totals.end(), glm::dvec2());
    }

    void shear(const SheetBatch& batch, const float* voxels, float* sheets, const StopCheck& stop);
    void addTransposedShear(const SheetBatch& batch, const float* sheets, float* voxels, const StopCheck& stop);

private:
    tbb::task_arena arena_;
};

}  // namespace phantomscope::gpu::host
