// The voxel projector and its transpose, for the CPU and for CUDA. It is a shear-warp factorisation.
//
// The volume is a pile of slabs across the axis that a ray runs most nearly along. A *sheet* is a grid of narrow beams
// whose cells are rectangles in every slab. The shear sums the slabs into a sheet, by the exact overlap of its cells
// with the voxels. The warp interpolates the detector's cells from the sheet. Each step's transpose has the same
// weights.
//
// Lengths are in voxels, from the volume's lowest corner. Voxels are stored with z fastest, and then y.
#pragma once

#include <cmath>
#include <cstdint>
#include <glm/common.hpp>

#include "gpu/geometry.h"

namespace phantomscope::gpu {

/// One of a sheet's two directions.
struct SheetAxis {
    int axis, voxels, cells;
    std::int64_t stride;
    float start, startPerSlab;  ///< The place of the first cell's edge in the sheet's `lastReached` slab.
    float size, sizePerSlab;

    PS_HOST_DEVICE float startIn(float slabs) const { return start + slabs * startPerSlab; }
    PS_HOST_DEVICE float sizeIn(float slabs) const { return size + slabs * sizePerSlab; }
};

struct Sheet {
    int axis, firstSlab, endSlab;
    int lastReached;  ///< The slab that is furthest from the source.
    std::int64_t stride;
    SheetAxis across, up;
    std::int64_t firstCell;  ///< Among those of its batch. `up` runs fastest.

    constexpr int cells() const { return across.cells * up.cells; }
};

/// Calls `visit` with each whole number whose unit interval overlaps the one given, and the length of the overlap.
template <class Visit>
PS_HOST_DEVICE_INLINE void forEachOverlap(float from, float to, int count, Visit visit) {
    to = glm::min(to, static_cast<float>(count));
    from = glm::max(from, 0.0F);
    if (!(from < to)) return;
    int index = static_cast<int>(from);
    for (auto edge = static_cast<float>(index + 1); edge < to; edge += 1) {
        visit(index++, edge - from);
        from = edge;
    }
    visit(index, to - from);
}

/// The voxels that one cell covers in a slab, each with its share of the cell.
template <class Visit>
PS_HOST_DEVICE_INLINE void forEachVoxelOf(const SheetAxis& axis, float slabs, int cell, Visit visit) {
    const float size = axis.sizeIn(slabs);
    const float from = axis.startIn(slabs) + static_cast<float>(cell) * size;
    const float perVoxel = 1 / size;
    forEachOverlap(from, from + size, axis.voxels, [&](int voxel, float length) { visit(voxel, length * perVoxel); });
}

/// The same weights from the other side.
template <class Visit>
PS_HOST_DEVICE_INLINE void forEachCellOf(const SheetAxis& axis, float slabs, int voxel, Visit visit) {
    const float perVoxel = 1 / axis.sizeIn(slabs);
    const float from = (static_cast<float>(voxel) - axis.startIn(slabs)) * perVoxel;
    forEachOverlap(from, from + perVoxel, axis.cells, visit);
}

struct CellRay {
    glm::vec3 start, step;
};

/// Twice the axis that a direction runs most nearly along, plus 1 if it runs down it.
PS_HOST_DEVICE_INLINE int faceOf(const glm::vec3& step) {
    const glm::vec3 size = glm::abs(step);
    if (size.x >= size.y && size.x >= size.z) return step.x < 0 ? 1 : 0;
    if (size.y >= size.z) return step.y < 0 ? 3 : 2;
    return step.z < 0 ? 5 : 4;
}

/// Without an index that would send the vector to a card's slow memory.
template <class Vector>
PS_HOST_DEVICE_INLINE auto partAlong(const Vector& vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

struct ViewRays {
    /// The source, and the way from it to the detector's centre; or that centre, and a parallel beam's direction.
    glm::vec3 start, step;
    glm::vec3 right, up, normal;  ///< A millimetre along each.
    int sheets[6];                ///< For each face, its place in the batch, or -1.
    int image;                    ///< Its place among the stored views.

    PS_HOST_DEVICE CellRay rayTo(const Detector& detector, float column, float row) const {
        const float u =
            (column - static_cast<float>(detector.columns - 1) / 2) * static_cast<float>(detector.cellWidthMm);
        const float v = (static_cast<float>(detector.rows - 1) / 2 - row) * static_cast<float>(detector.cellHeightMm);
        const auto radius = static_cast<float>(detector.curveRadiusMm);
        glm::vec3 offset = u * right;
        if (radius > 0) {
            const float half = std::sin(u / radius / 2);
            offset = radius * (std::sin(u / radius) * right + 2 * half * half * normal);
        }
        offset += v * up;
        return detector.beam == Beam::Parallel ? CellRay{start + offset, step} : CellRay{start, step + offset};
    }
};

/// The warp: the four cells of a sheet around a ray, and their weights, which include the ray's length in a slab.
class Warp {
public:
    PS_HOST_DEVICE Warp(const CellRay& ray, const ViewRays& view, const Sheet* sheets, const glm::vec3& voxelMm) {
        const int place = view.sheets[faceOf(ray.step)];
        if (place < 0) return;
        const Sheet& sheet = sheets[place];
        const float perSlab = 1 / partAlong(ray.step, sheet.axis);
        const float along = (static_cast<float>(sheet.lastReached) + 0.5F - partAlong(ray.start, sheet.axis)) * perSlab;
        const glm::vec3 hit = ray.start + along * ray.step;
        const float across = (partAlong(hit, sheet.across.axis) - sheet.across.start) / sheet.across.size - 0.5F;
        const float up = (partAlong(hit, sheet.up.axis) - sheet.up.start) / sheet.up.size - 0.5F;
        if (!(across >= 0 && across < static_cast<float>(sheet.across.cells - 1) && up >= 0 &&
              up < static_cast<float>(sheet.up.cells - 1)))
            return;
        const auto column = static_cast<int>(across), row = static_cast<int>(up);
        rows_ = sheet.up.cells;
        first_ = sheet.firstCell + std::int64_t{column} * rows_ + row;
        across_ = across - static_cast<float>(column);
        up_ = up - static_cast<float>(row);
        lengthMm_ = glm::length(ray.step * voxelMm) * std::fabs(perSlab);
    }

    template <class Visit>
    PS_HOST_DEVICE void forEachCell(Visit visit) const {
        if (first_ < 0) return;
        const float left = lengthMm_ * (1 - across_), right = lengthMm_ * across_;
        visit(first_, left * (1 - up_));
        visit(first_ + 1, left * up_);
        visit(first_ + rows_, right * (1 - up_));
        visit(first_ + rows_ + 1, right * up_);
    }

    PS_HOST_DEVICE float valueIn(const float* cells) const {
        float sum = 0;
        forEachCell([&](std::int64_t cell, float weight) { sum += weight * cells[cell]; });
        return sum;
    }

private:
    std::int64_t first_ = -1;
    int rows_ = 0;
    float across_ = 0, up_ = 0, lengthMm_ = 0;
};

/// Some views and their sheets. The pointers are to the memory of the hardware at work.
struct SheetBatch {
    Detector detector;
    glm::ivec3 size;
    glm::vec3 voxelMm;
    const ViewRays* views;
    const Sheet* sheets;
    int viewCount, sheetCount;
    int mostCells;  ///< In one sheet.
    std::int64_t cells;
};

}  // namespace phantomscope::gpu
