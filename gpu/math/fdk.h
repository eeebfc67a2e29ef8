// The steps of filtered backprojection, for the CPU and for CUDA. They work on the axis plane: the upright plane
// through the rotation axis that faces the source. Every detector is resampled onto it, so one filter serves all.
//
// A circle is Feldkamp, Davis and Kress (1984). On a helix a ray's weight w depends on the voxel, so it must come after
// the filter. Within a slice that is exact once the Hilbert transform of each row is added, weighted by w's slope.
#pragma once

#include <cmath>

#include "gpu/math/helix.h"
#include "gpu/volume.h"

namespace phantomscope::gpu {

/// Where one cell of the axis plane is read from, in the detector's cell indices.
struct CellSource {
    float column, row;
    float cosine;  ///< Of its ray's angle to the central ray.
};

/// Where one view's source stands.
struct FdkView {
    float cos, sin;
    float nearness;  ///< One over the source's distance from the axis. 0 for a parallel beam.
    float heightMm;
    /// On a helix, the view stands for the angles between these, in the order of the scan.
    Turn from, to;
    int sweep;
    int firstRow, endRow;  ///< The rows of the axis plane that the volume needs. Only these must be filtered.

    PS_HOST_DEVICE bool needs(int row) const { return row >= firstRow && row < endRow; }
};

/// One view's axis plane in the axes of its own detector: right, up and normal.
struct PlaneOnDetector {
    glm::vec3 originMm, across, up;
    glm::vec3 source;  ///< Its place, or a parallel beam's direction.
};

/// The part of the volume that the scan determines.
struct Field {
    float radiusMm;
    float bottomMm, topMm;  ///< At the axis.
    float narrowing;        ///< Away from the axis, these close in by this share for each millimetre.

    PS_HOST_DEVICE bool holds(const glm::vec3& pointMm) const {
        const float fromAxisMm = std::sqrt(pointMm.x * pointMm.x + pointMm.y * pointMm.y);
        const float spread = fromAxisMm * narrowing;
        return fromAxisMm <= radiusMm && pointMm.z >= bottomMm + std::fabs(bottomMm) * spread &&
               pointMm.z <= topMm - std::fabs(topMm) * spread;
    }
};

/// The cells of the axis plane, whose row 0 is the lowest.
struct AxisPlane {
    int columns, rows;
    float axisColumn, sourceRow;  ///< Where the central ray meets it.
    float columnsPerMm, rowsPerMm;
    float nearness;  ///< That of a typical view.
    float slant;     ///< The rows rise by this slope, which is that of a helix.

    constexpr std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
    /// Interpolation reads so many past the last view, with a weight of 0.
    constexpr std::size_t spareCells() const { return columns + 1; }
};

/// For a view with a pose of its own. Views on a rigid gantry share a table of sources instead.
PS_HOST_DEVICE_INLINE CellSource sourceOf(const AxisPlane& plane, const PlaneOnDetector& map, float nearness,
                                          const Detector& detector, int column, int row) {
    const float acrossMm = (static_cast<float>(column) - plane.axisColumn) / plane.columnsPerMm;
    const float upMm = (static_cast<float>(row) - plane.sourceRow) / plane.rowsPerMm + plane.slant * acrossMm;
    const glm::vec3 start = map.originMm + acrossMm * map.across + upMm * map.up;
    const glm::vec3 step = detector.beam == Beam::Parallel ? map.source : start - map.source;
    const auto radius = static_cast<float>(detector.curveRadiusMm);
    float along = -start.z / step.z;
    if (radius > 0) {
        const float a = step.x * step.x + step.z * step.z;
        const float b = start.x * step.x + (start.z - radius) * step.z;
        along = (std::sqrt(b * b - a * (start.x * start.x + start.z * (start.z - 2 * radius))) - b) / a;
    }
    if (!(std::fabs(along) < 1e30F)) return {};
    const glm::vec3 hit = start + along * step;
    const float rightMm = radius > 0 ? radius * std::atan2(hit.x, radius - hit.z) : hit.x;
    return {static_cast<float>(detector.columns - 1) / 2 + rightMm / static_cast<float>(detector.cellWidthMm),
            static_cast<float>(detector.rows - 1) / 2 - hit.y / static_cast<float>(detector.cellHeightMm),
            1 / std::sqrt(1 + (acrossMm * acrossMm + upMm * upMm) * nearness * nearness)};
}

/// A place among `count` cells, of which the outermost continue outward.
struct Between {
    int first;
    float share;  ///< Of the way to the next cell.

    PS_HOST_DEVICE Between(float place, int count) {
        const float within = glm::min(glm::max(place, 0.0F), static_cast<float>(count - 1));
        first = static_cast<int>(within);
        share = within - static_cast<float>(first);
    }

    /// Keys's cubic through the four nearest values. A straight line would blur a view that is resampled.
    template <class ValueOf>
    PS_HOST_DEVICE float cubic(int count, ValueOf valueOf) const {
        const float b = valueOf(first);
        if (share == 0) return b;
        const float a = valueOf(glm::max(first - 1, 0));
        const float c = valueOf(first + 1);
        const float d = valueOf(glm::min(first + 2, count - 1));
        return b + share / 2 * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)));
    }
};

/// What filters and backprojects one batch of views. The pointers are to the memory of the hardware at work.
struct FdkArrays {
    AxisPlane plane;
    Field field;
    Helix helix;
    Lattice lattice;
    int samplesAlongZ;
    const CellSource* sources;
    const PlaneOnDetector* maps;  ///< One for each view, or null if `sources` serves them all.
    const FdkView* views;
    const float* weights;  ///< [view][column]
    /// [view][row][column], and then the spare cells, which are finite. Only a helix has the second.
    float *filtered, *hilbert;
    float* volume;
    int viewCount;

    /// One cell of the axis plane, ready for the filter.
    template <class Value>
    PS_HOST_DEVICE float weighted(const Value* images, const Detector& detector, int view, int column, int row) const {
        const CellSource source = maps != nullptr
                                      ? sourceOf(plane, maps[view], views[view].nearness, detector, column, row)
                                      : sources[row * plane.columns + column];
        const Value* image = images + view * detector.cells();
        const Between across(source.column, detector.columns), down(source.row, detector.rows);
        return weights[view * plane.columns + column] * source.cosine * down.cubic(detector.rows, [&](int line) {
            return across.cubic(detector.columns,
                                [&](int cell) { return static_cast<float>(image[line * detector.columns + cell]); });
        });
    }
};

/// Some voxels above one another, which share most of the work of finding their shadows.
template <int Length, bool Helical>
class VoxelRun {
public:
    PS_HOST_DEVICE static void backproject(const FdkArrays& arrays, const glm::ivec3& first) {
        const Lattice& lattice = arrays.lattice;
        const glm::vec3 firstMm = lattice.centerOf(first);
        if (std::sqrt(firstMm.x * firstMm.x + firstMm.y * firstMm.y) > arrays.field.radiusMm) return;
        VoxelRun run;
        const auto samples = static_cast<float>(arrays.samplesAlongZ);
        for (int sample = 0; sample < arrays.samplesAlongZ; ++sample) {
            const float riseMm = ((static_cast<float>(sample) + 0.5F) / samples - 0.5F) * lattice.stepMm.z;
            run.addViews(arrays, firstMm + glm::vec3(0, 0, riseMm));
        }
        PS_UNROLL_ON_CARD
        for (int index = 0; index < Length; ++index) {
            const glm::ivec3 voxel = first + glm::ivec3(0, 0, index);
            if (voxel.z < lattice.size.z && arrays.field.holds(lattice.centerOf(voxel)))
                arrays.volume[lattice.placeOf(voxel)] += run.sums_[index] / samples;
        }
    }

private:
    PS_HOST_DEVICE static float bilinear(const float* cell, int columns, float across, float up) {
        const float lower = cell[0] + across * (cell[1] - cell[0]);
        return lower + up * (cell[columns] + across * (cell[columns + 1] - cell[columns]) - lower);
    }

    PS_HOST_DEVICE void addViews(const FdkArrays& arrays, const glm::vec3& firstMm) {
        const AxisPlane& plane = arrays.plane;
        const float stepMm = arrays.lattice.stepMm.z;
        [[maybe_unused]] int sharesAfterView = -2;
        for (int index = 0; index < arrays.viewCount; ++index) {
            const FdkView& view = arrays.views[index];
            const float magnification = 1 / (1 - view.nearness * (firstMm.x * view.cos + firstMm.y * view.sin));
            const float acrossMm = magnification * (firstMm.y * view.cos - firstMm.x * view.sin);
            const float upMm = magnification * (firstMm.z - view.heightMm);
            const Between across(plane.axisColumn + acrossMm * plane.columnsPerMm, plane.columns);
            const std::size_t column = index * plane.cells() + across.first;
            const float firstRow = plane.sourceRow + (upMm - plane.slant * acrossMm) * plane.rowsPerMm;
            const float rowStep = magnification * stepMm * plane.rowsPerMm;
            const auto valueIn = [&](const float* rows, int voxel) {
                const Between up(firstRow + static_cast<float>(voxel) * rowStep, plane.rows);
                const int row = up.first * plane.columns;
                return bilinear(rows + column + row, plane.columns, across.share, up.share);
            };
            if constexpr (!Helical) {
                PS_UNROLL_ON_CARD
                for (int voxel = 0; voxel < Length; ++voxel)
                    sums_[voxel] += magnification * magnification * valueIn(arrays.filtered, voxel);
            } else {
                const Helix& helix = arrays.helix;
                const float turned = view.to.angle - view.from.angle;
                const float lastMm = upMm + magnification * stepMm * (Length - 1);
                const float slackMm =
                    (std::fabs(helix.feedMm * turned) * magnification) + (helix.topMm - helix.bottomMm) / 8;
                if (glm::min(upMm, lastMm) > helix.topMm + slackMm || glm::max(upMm, lastMm) < helix.bottomMm - slackMm)
                    continue;
                const HelixSweep sweep = helix.sweeps[view.sweep];
                if (sharesAfterView != index - 1 || arrays.views[index - 1].to.angle != view.from.angle ||
                    arrays.views[index - 1].sweep != view.sweep) {
                    const HelixPlane before(helix, view.from, firstMm.x, firstMm.y);
                    before.sharesAt(sweep, firstMm.z, stepMm, shares_);
                }
                sharesAfterView = index;
                float after[Length];
                HelixPlane(helix, view.to, firstMm.x, firstMm.y).sharesAt(sweep, firstMm.z, stepMm, after);
                const float ofMean = magnification * magnification * std::fabs(turned) / 2;
                const float ofRise = magnification * std::copysign(view.nearness, turned);
                PS_UNROLL_ON_CARD
                for (int voxel = 0; voxel < Length; ++voxel) {
                    const float from = shares_[voxel];
                    const float to = shares_[voxel] = after[voxel];
                    if (from + to == 0) continue;
                    sums_[voxel] += ofMean * (from + to) * valueIn(arrays.filtered, voxel) -
                                    ofRise * (to - from) * valueIn(arrays.hilbert, voxel);
                }
            }
        }
    }

    float sums_[Length] = {};
    float shares_[Helical ? Length : 1] = {};
};

/// Calls `work` with the VoxelRun that suits the scan and the volume, and its length.
template <class Work>
void withVoxelRun(const FdkArrays& arrays, Work work) {
    const bool isFlat = arrays.lattice.size.z < 4;
    if (arrays.helix.feedMm != 0) return isFlat ? work(VoxelRun<1, true>(), 1) : work(VoxelRun<8, true>(), 8);
    return isFlat ? work(VoxelRun<1, false>(), 1) : work(VoxelRun<8, false>(), 8);
}

}  // namespace phantomscope::gpu
