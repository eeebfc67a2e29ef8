#include "gpu/iterative/sheet_layout.h"

#include <algorithm>
#include <array>
#include <optional>

namespace phantomscope::gpu {
namespace {

/// A batch ends once it has this many cells of detectors and sheets, or this much work for a launch.
constexpr double mostCellsInBatch = 24 << 20;
constexpr double mostOverlapsInBatch = 2e9;

struct Span {
    glm::dvec2 least{HUGE_VAL}, most{-HUGE_VAL};

    void add(const glm::dvec2& place) {
        least = glm::min(least, place);
        most = glm::max(most, place);
    }
    void keepWithin(const Span& other) {
        least = glm::max(least, other.least);
        most = glm::min(most, other.most);
    }
};

/// The rays of one view that run toward one face of the volume, and where they cross its furthest slab.
class FaceRays {
public:
    FaceRays(const ViewRays& view, const Detector& detector, const glm::ivec3& size, int face)
        : view_(view), detector_(detector), size_(size), axis_(face / 2), sign_(face % 2 == 0 ? 1 : -1) {
        if (!isCone()) return;
        // A slab must lie ahead of the source.
        const double source = std::clamp<double>(view.start[axis_], -1, size[axis_] + 1);
        if (sign_ > 0) firstSlab_ = std::max(static_cast<int>(std::ceil(source - 0.49)), 0);
        if (sign_ < 0) endSlab_ = std::min(static_cast<int>(std::floor(source + 0.49)), size[axis_]);
    }

    std::optional<Sheet> sheet() const {
        if (firstSlab_ >= endSlab_) return std::nullopt;
        Span span = ofDetector();
        if (const std::optional<Span> shadow = ofVolume()) span.keepWithin(*shadow);
        const glm::dvec2 cell = cellSize();
        if (!glm::all(glm::lessThanEqual(span.least, span.most + 2.0 * cell))) return std::nullopt;
        // Counted from the source, so that a part of a cone's volume gets the same cells as the whole.
        const glm::dvec2 origin = isCone() ? sidewaysOf(view_.start) : glm::dvec2();
        const glm::dvec2 start = origin + (glm::floor((span.least - origin) / cell) - 2.0) * cell;
        const glm::dvec2 cells = glm::max(glm::ceil((span.most - start) / cell), 0.0) + 2.0;
        const std::array<std::int64_t, 3> strides{std::int64_t{size_.y} * size_.z, size_.z, 1};
        const auto along = [&](int side) {
            const int axis = axes()[side];
            const double startPerSlab = isCone() ? (start[side] - view_.start[axis]) / depthOf(lastReached())
                                                 : view_.step[axis] / std::abs(view_.step[axis_]);
            return SheetAxis{axis,
                             size_[axis],
                             static_cast<int>(cells[side]),
                             strides.at(axis),
                             static_cast<float>(start[side]),
                             static_cast<float>(sign_ * startPerSlab),
                             static_cast<float>(cell[side]),
                             static_cast<float>(isCone() ? sign_ * cell[side] / depthOf(lastReached()) : 0)};
        };
        return Sheet{axis_, firstSlab_, endSlab_, lastReached(), strides.at(axis_), along(0), along(1), 0};
    }

private:
    bool isCone() const { return detector_.beam == Beam::Cone; }
    glm::ivec2 axes() const { return {axis_ == 0 ? 1 : 0, axis_ == 2 ? 1 : 2}; }
    glm::dvec2 sidewaysOf(const Vec3& vector) const { return {vector[axes().x], vector[axes().y]}; }
    int lastReached() const { return sign_ > 0 ? endSlab_ - 1 : firstSlab_; }
    double depthOf(int slab) const { return sign_ * (slab + 0.5 - view_.start[axis_]); }

    glm::dvec2 crossingOf(const Vec3& start, const Vec3& step) const {
        return sidewaysOf(start + (lastReached() + 0.5 - start[axis_]) / step[axis_] * step);
    }

    /// Nothing for a ray that runs far from this face.
    std::optional<glm::dvec2> crossingOfCell(double column, double row) const {
        const CellRay ray = view_.rayTo(detector_, static_cast<float>(column), static_cast<float>(row));
        const glm::vec3 size = glm::abs(ray.step);
        if (!(sign_ * ray.step[axis_] > 0.2 * std::max({size.x, size.y, size.z}))) return std::nullopt;
        return crossingOf(ray.start, ray.step);
    }

    Span ofDetector() const {
        constexpr int steps = 8;
        Span span;
        for (int across = 0; across <= 2 * steps; ++across) {
            for (int down = 0; down <= steps; ++down) {
                if (const auto place = crossingOfCell((detector_.columns - 1.0) * across / (2 * steps),
                                                      (detector_.rows - 1.0) * down / steps))
                    span.add(*place);
            }
        }
        if (span.least.x > span.most.x) return span;
        // A curved edge bulges between the samples.
        const glm::dvec2 bulge = (span.most - span.least) * (detector_.curveRadiusMm > 0 ? 0.02 : 0);
        span = {span.least - bulge, span.most + bulge};
        const glm::dvec2 foot = sidewaysOf(view_.start);
        if (isCone()) span.keepWithin({foot - depthOf(lastReached()), foot + depthOf(lastReached())});
        return span;
    }

    std::optional<Span> ofVolume() const {
        Span span;
        for (int corner = 0; corner < 8; ++corner) {
            Vec3 point = Vec3(size_) * Vec3(corner & 1, corner >> 1 & 1, corner >> 2);
            point[axis_] = point[axis_] == 0 ? firstSlab_ + 0.5 : endSlab_ - 0.5;
            span.add(isCone() ? crossingOf(view_.start, point - Vec3(view_.start)) : crossingOf(point, view_.step));
        }
        return span;
    }

    glm::dvec2 cellSize() const {
        const double spread = isCone() ? 2 * depthOf(lastReached()) / (depthOf(firstSlab_) + depthOf(endSlab_ - 1)) : 1;
        glm::dvec2 size(sheetCellInVoxels * spread);
        const double column = (detector_.columns - 1) / 2.0, row = (detector_.rows - 1) / 2.0;
        const auto middle = crossingOfCell(column, row);
        for (const auto& neighbour : {crossingOfCell(column + 1, row), crossingOfCell(column, row + 1)}) {
            if (middle && neighbour) size = glm::max(size, sheetCellInCells * glm::abs(*neighbour - *middle));
        }
        return size;
    }

    const ViewRays& view_;
    const Detector& detector_;
    glm::ivec3 size_;
    int axis_;
    double sign_;
    int firstSlab_ = 0, endSlab_ = size_[axis_];
};

}  // namespace

SheetLayout::SheetLayout(const VoxelScan& scan)
    : scan_(scan),
      size_(scan.volume.columns, scan.volume.rows, scan.volume.slices),
      voxelMm_(scan.volume.stepsMm * Vec3(1)) {}

void SheetLayout::add(std::span<const int> views, bool renumbered) {
    const Vec3 cornerMm = scan_.volume.centerMm - Vec3(size_) * voxelMm_ / 2.0;
    const bool isCone = scan_.detector.beam == Beam::Cone;
    bool isFull = true;
    for (const int place : views) {
        if (isFull) batches_.push_back({views_.size(), sheets_.size()});
        Batch& batch = batches_.back();
        const Pose& pose = scan_.poses[place];
        ViewRays view{((isCone ? pose.sourceMm : pose.detectorCenterMm) - cornerMm) / voxelMm_,
                      (isCone ? pose.detectorCenterMm - pose.sourceMm : pose.direction) / voxelMm_,
                      pose.right / voxelMm_,
                      pose.up / voxelMm_,
                      glm::cross(pose.right, pose.up) / voxelMm_,
                      {-1, -1, -1, -1, -1, -1},
                      renumbered ? batch.views : place};
        for (int face = 0; face < 6; ++face) {
            if (!isCone && face != faceOf(view.step)) continue;
            std::optional<Sheet> sheet = FaceRays(view, scan_.detector, size_, face).sheet();
            if (!sheet) continue;
            sheet->firstCell = batch.cells;
            batch.cells += sheet->cells();
            batch.mostCells = std::max(batch.mostCells, sheet->cells());
            view.sheets[face] = batch.sheets++;
            sheets_.push_back(*sheet);
        }
        views_.push_back(view);
        ++batch.views;
        isFull = static_cast<double>(batch.cells) + static_cast<double>(scan_.detector.cells()) * batch.views >
                     mostCellsInBatch ||
                 static_cast<double>(batch.cells) * std::max({size_.x, size_.y, size_.z}) > mostOverlapsInBatch ||
                 batch.views == 1024;
    }
}

SheetBatch SheetLayout::batch(std::size_t index, const ViewRays* views, const Sheet* sheets) const {
    const Batch& batch = batches_[index];
    return {
        scan_.detector, size_,           voxelMm_,   views + batch.firstView, sheets + batch.firstSheet, batch.views,
        batch.sheets,   batch.mostCells, batch.cells};
}

std::size_t SheetLayout::mostCells() const {
    return batches_.empty() ? 0 : std::ranges::max(batches_, {}, &Batch::cells).cells;
}

std::size_t SheetLayout::mostViews() const {
    return batches_.empty() ? 0 : std::ranges::max(batches_, {}, &Batch::views).views;
}

}  // namespace phantomscope::gpu
