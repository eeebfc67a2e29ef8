#include "app/compare/mistaken_scan.h"

#include <algorithm>
#include <cmath>

#include "app/io/images/stack_fit.h"
#include "app/scene/detector_rays.h"
#include "gpu/math/solids.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// `map` is a turn or a mirror, times a factor.
gpu::Model mapped(gpu::Model model, const gpu::Mat3& map) {
    const double factor = glm::length(map[0]);
    // Every solid is symmetric in its own x, so mirroring that too keeps its axes right-handed.
    const double hand = glm::dot(glm::cross(map[0], map[1]), map[2]) < 0 ? -1 : 1;
    for (gpu::Solid& solid : model.solids) {
        solid.centerMm = map * solid.centerMm;
        solid.axes = map * solid.axes / factor;
        solid.axes[0] *= hand;
        solid.halfAxesMm *= factor;
    }
    for (gpu::Plane& plane : model.planes) {
        plane.normal.x *= hand;
        plane.offsetMm *= factor;
    }
    return model;
}

/// Clips the solids to the source's side of the detector. Tangent planes stand for a curved one.
gpu::Model beforeDetector(const gpu::Model& model, const gpu::Pose& pose, const gpu::Detector& detector) {
    const gpu::Vec3 normal = glm::cross(pose.right, pose.up);
    const gpu::Vec3 back = detector.beam == Beam::Cone ? pose.detectorCenterMm - pose.sourceMm : pose.direction;
    const double side = glm::dot(back, normal) < 0 ? -1 : 1;
    const int facets = detector.curveRadiusMm > 0 && side < 0 ? 64 : 1;
    gpu::Model cut{model.solids, {}, model.overlap};
    for (gpu::Solid& solid : cut.solids) {
        const auto first = static_cast<int>(cut.planes.size());
        cut.planes.insert(cut.planes.end(), model.planes.begin() + solid.firstPlane,
                          model.planes.begin() + solid.endPlane);
        for (int facet = 0; facet < facets; ++facet) {
            const double arcMm = ((facet + 0.5) / facets - 0.5) * detector.widthMm();
            const double turn = facets > 1 ? arcMm / detector.curveRadiusMm : 0;
            const gpu::Vec3 away = side * (std::cos(turn) * normal - std::sin(turn) * pose.right);
            const gpu::Vec3 point = placeOnDetector(pose, detector, {arcMm, 0});
            const double offsetMm = glm::dot(point - solid.centerMm, away);
            if (offsetMm < gpu::reachAlong(solid, away)) cut.planes.push_back({away * solid.axes, offsetMm});
        }
        solid.firstPlane = first;
        solid.endPlane = static_cast<int>(cut.planes.size());
    }
    return cut;
}

double cellScale(const Mistakes& mistakes) {
    return mistakes.formOf(SizeScale) == form::plain ? 1 / mistakes.sizeScale : 1;
}

}  // namespace

Scanner withDistances(Scanner scanner, int how) {
    const double source = scanner.sourceToAxisMm;
    const double detector = scanner.axisToDetectorMm;
    const std::array<Pair, 5> taken{{{source, detector},
                                     {source, source + detector},
                                     {source, detector - source},
                                     {detector, source},
                                     {source + detector, -detector}}};
    scanner.sourceToAxisMm = taken.at(how)[0];
    scanner.axisToDetectorMm = taken.at(how)[1];
    return scanner;
}

void flip(Image& image, const Mistakes& mistakes) {
    // Reversing all the cells flips both ways.
    if (mistakes.has(FlipRows)) std::ranges::reverse(image.cells);
    if (mistakes.has(FlipRows) == mistakes.has(FlipColumns)) return;
    for (auto row = image.cells.begin(); row != image.cells.end(); row += image.columns) {
        std::reverse(row, row + image.columns);
    }
}

Image transposed(const Image& image) {
    Image result{image.rows, image.columns, std::vector<float>(image.cells.size())};
    const std::size_t rows = image.rows;
    const std::size_t columns = image.columns;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            result.cells[column * rows + row] = image.cells[row * columns + column];
        }
    }
    return result;
}

MistakenScan::MistakenScan(const Scene& scene, StackShape stack, gpu::Projector& projector, gpu::StopCheck stop)
    : scene_(scene),
      stack_(std::move(stack)),
      projector_(projector),
      stop_(std::move(stop)),
      model_(modelOf(scene.phantom)),
      gantry_{scene.scanner.beam, scene.scanner.sourceToAxisMm, scene.scanner.axisToDetectorMm,
              scene.scanner.detector} {}

bool MistakenScan::detectorCuts() const {
    const Trajectory& trajectory = scene_.scanner.trajectory;
    for (int step = 0; step < 17; ++step) {
        const int view = step * trajectory.viewCount() / 17;
        const gpu::Pose pose = app::poseOf(scene_.scanner, positionOfView(trajectory, view));
        if (beforeDetector(model_, pose, detectorOf(gantry_)).planes.size() > model_.planes.size()) return true;
    }
    return false;
}

Mistakes MistakenScan::forced() const {
    return Mistakes().with(Transposed, stack_.columns == gantry_.detector.columns ? 0 : form::plain);
}

std::vector<int> MistakenScan::formsOf(CauseId id) const {
    const Trajectory& trajectory = scene_.scanner.trajectory;
    const bool posed = !trajectory.poses.empty();
    int count = 1;
    if (id == ReversedTurn || id == EndAngleRepeated) count = trajectory.pitchMm != 0 && !posed ? 2 : 1;
    if (id == EndAngleRepeated && (posed || trajectory.viewCount() == 1)) count = 0;
    if (id == DetectorShift && gantry_.detector.curveRadiusMm > 0) count = 2;
    if (id == SizeScale) count = 2;
    if (id == Distances) count = posed || gantry_.beam != Beam::Cone ? 0 : (gantry_.axisToDetectorMm > 0 ? 4 : 1);
    if (id == RaysEndAtDetector && !detectorCuts()) count = 0;
    if (id == OneRayPerCell && gantry_.detector.subsamples == 1) count = 0;
    std::vector<int> forms;
    for (int how = 1; how <= count; ++how) forms.push_back(how);
    return forms;
}

ScanPosition MistakenScan::positionOf(const Mistakes& mistakes, const SelectedView& view) const {
    const Trajectory& trajectory = scene_.scanner.trajectory;
    const ScanPosition first = positionOfView(trajectory, 0);
    ScanPosition position = view.position;
    const auto stretch = [&](CauseId id, double factor) {
        if (mistakes.has(id)) position.angleDeg = first.angleDeg + (position.angleDeg - first.angleDeg) * factor;
        if (mistakes.formOf(id) == form::withTable) {
            position.heightMm = first.heightMm + (position.heightMm - first.heightMm) * factor;
        }
    };
    stretch(ReversedTurn, -1);
    stretch(EndAngleRepeated, trajectory.viewCount() / std::max(trajectory.viewCount() - 1.0, 1.0));
    position.angleDeg += mistakes.startDeg;
    return position;
}

gpu::Detector MistakenScan::gridOf(const Mistakes& mistakes) const {
    gpu::Detector grid = detectorOf(gantry_);
    // A header that gave the scene its sides has them exchanged along with the cells.
    if (mistakes.has(Transposed) && !stack_.headerless && stack_.columns != grid.rows) {
        std::swap(grid.columns, grid.rows);
        std::swap(grid.cellWidthMm, grid.cellHeightMm);
    }
    if (mistakes.has(OneRayPerCell)) grid.subsamples = 1;
    return grid;
}

gpu::Pose MistakenScan::poseOf(const Mistakes& mistakes, const SelectedView& view) const {
    const ScanPosition position = positionOf(mistakes, view);
    gpu::Pose pose{};
    if (scene_.scanner.trajectory.poses.empty()) {
        pose = app::poseOf(withDistances(gantry_, mistakes.formOf(Distances)), position);
    } else {
        const gpu::Mat3 turn = rotationOf({0, 0, position.angleDeg - view.position.angleDeg});
        pose = app::poseOf(scene_.scanner, position);
        pose = {turn * pose.sourceMm, turn * pose.detectorCenterMm, turn * pose.right, turn * pose.up,
                turn * pose.direction};
    }
    // The picture moves one way when the detector moves the other.
    const gpu::Detector grid = gridOf(mistakes);
    const Pair moveMm{-mistakes.shiftCells[0] * grid.cellWidthMm * cellScale(mistakes),
                      mistakes.shiftCells[1] * grid.cellHeightMm * cellScale(mistakes)};
    return movedAlong(pose, mistakes.formOf(DetectorShift) == form::alongArc ? grid.curveRadiusMm : 0, moveMm);
}

void MistakenScan::render(const CompiledScene& scene, std::span<const PosedView> views, const gpu::Detector& detector,
                          std::vector<float>& cells) {
    if (!images_ || images_->detector() != detector || images_->views() != std::ssize(views)) {
        images_.reset();
        images_ = projector_.allocate(detector, static_cast<int>(views.size()));
    }
    simulateViews(scene, views, projector_, *images_, stop_);
    std::visit([&](auto made) { cells.insert(cells.end(), made.begin(), made.end()); }, images_->onHost());
}

std::vector<float> MistakenScan::project(const Mistakes& mistakes, const gpu::Detector& grid,
                                         std::span<const SelectedView> views, bool noisy) {
    gpu::Detector detector = grid;
    detector.cellWidthMm *= cellScale(mistakes);
    detector.cellHeightMm *= cellScale(mistakes);
    std::vector<PosedView> posed;
    for (const SelectedView& view : views) posed.push_back({poseOf(mistakes, view), view.position.view});
    const gpu::Exposure exposure = noisy ? exposureOf(scene_.exposure, Quantity::LineIntegral) : gpu::Exposure();

    const gpu::Mat3 map = mistakes.axes * (mistakes.formOf(SizeScale) == form::ofPhantom ? mistakes.sizeScale : 1);
    if (!mappedModel_ || map != map_) mappedModel_ = std::make_shared<const gpu::Model>(mapped(model_, map));
    map_ = map;

    std::vector<float> cells;
    if (!mistakes.has(RaysEndAtDetector)) {
        render({mappedModel_, exposure}, posed, detector, cells);
        return cells;
    }
    for (const PosedView& view : posed) {
        const auto cut = std::make_shared<const gpu::Model>(beforeDetector(*mappedModel_, view.pose, detector));
        render({cut, exposure}, {&view, 1}, detector, cells);
    }
    return cells;
}

Image MistakenScan::image(const Mistakes& mistakes, const SelectedView& view, bool noisy) {
    const gpu::Detector grid = gridOf(mistakes);
    return {grid.columns, grid.rows, project(mistakes, grid, {&view, 1}, noisy)};
}

Image MistakenScan::arranged(const Mistakes& mistakes, std::vector<float> cells) const {
    const gpu::Detector grid = gridOf(mistakes);
    Image image{grid.columns, grid.rows, std::move(cells)};
    if (mistakes.has(Transposed)) std::swap(image.columns, image.rows);
    flip(image, mistakes);
    if (mistakes.has(Transposed)) return transposed(image);
    return image;
}

}  // namespace phantomscope::app::diagnosis
