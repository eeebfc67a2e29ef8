#include "app/compare/mistaken_scan.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>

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
    for (gpu::Motion& motion : model.motions) motion.shiftMm = map * motion.shiftMm;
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
    gpu::Model cut{model.solids, {}, model.overlap, model.spectrum};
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

gpu::Model changed(gpu::Model model, const std::vector<SnappedFaces>& snapped,
                   const std::vector<ShapeChange>& changes) {
    for (const auto& [index, outwardMm] : snapped) {
        gpu::Solid& solid = model.solids[index];
        for (int axis = 0, low = 0; axis < 3; ++axis, low += 2) {
            solid.halfAxesMm[axis] = std::max(solid.halfAxesMm[axis] + (outwardMm[low] + outwardMm[low + 1]) / 2, 1e-6);
            solid.centerMm += solid.axes[axis] * (outwardMm[low + 1] - outwardMm[low]) / 2.0;
        }
    }
    std::vector<std::size_t> missing;
    for (const ShapeChange& change : changes) {
        gpu::Solid& solid = model.solids[change.solid];
        switch (change.kind) {
            case ShapeChange::Kind::Missing:
                missing.push_back(change.solid);
                break;
            case ShapeChange::Kind::Density:
                solid.density += change.extraDensity;
                break;
            case ShapeChange::Kind::Moved:
                solid.centerMm += vectorOf(change.amounts);
                break;
            case ShapeChange::Kind::Resized:
                solid.halfAxesMm = glm::max(solid.halfAxesMm + vectorOf(change.amounts), 1e-6);
                break;
            case ShapeChange::Kind::Turned:
                solid.axes = solid.axes * rotationOf(change.amounts);
                break;
        }
    }
    std::ranges::sort(missing, std::greater());
    for (const std::size_t solid : missing)
        model.solids.erase(model.solids.begin() + static_cast<std::ptrdiff_t>(solid));
    return model;
}

gpu::Detector withTheirCells(gpu::Detector grid, const Mistakes& mistakes) {
    grid.cellWidthMm *= cellScaleOf(mistakes);
    grid.cellHeightMm *= cellScaleOf(mistakes);
    return grid;
}

bool leavesPlane(Parameter parameter) {
    using enum Parameter;
    return parameter == ExtraPitchMm || parameter == ShiftRows || parameter == TiltDeg || parameter == RollDeg ||
           parameter == PhantomZMm || parameter == ShapeZ;
}

}  // namespace

MistakenScan::MistakenScan(const Scene& scene, StackShape stack, gpu::Projector& projector, gpu::StopCheck stop)
    : scene_(scene),
      scanner_(scene.scanner),
      stack_(std::move(stack)),
      projector_(projector),
      workspace_(gpu::makeWorkspace(stack_.card || stack_.cells() >= largeViewCells ? projector.card() : std::nullopt)),
      stop_(std::move(stop)),
      model_(modelOf(scene)),
      law_(lawOf(scene)) {}

bool MistakenScan::detectorCuts() const {
    const Trajectory& trajectory = scene_.scanner.trajectory;
    for (int step = 0; step < 17; ++step) {
        const int view = step * trajectory.viewCount() / 17;
        const gpu::Pose pose = app::poseOf(scene_.scanner, positionOfView(trajectory, view));
        if (beforeDetector(model_, pose, detectorOf(scene_.scanner)).planes.size() > model_.planes.size()) return true;
    }
    return false;
}

std::vector<int> MistakenScan::snappingAxesOf(const gpu::Solid& solid) const {
    std::vector<int> axes;
    if (solid.kind == gpu::SolidKind::Ellipsoid) return axes;
    for (int axis = solid.kind == gpu::SolidKind::Box ? 0 : 2; axis < 3; ++axis) {
        const gpu::Vec3 size = glm::abs(solid.axes[axis]);
        if (std::max({size.x, size.y, scanner_.hasOneRow() ? 0 : size.z}) > 0.999) axes.push_back(axis);
    }
    return axes;
}

bool MistakenScan::hasFacesAlongGrid() const {
    return std::ranges::any_of(model_.solids,
                               [this](const gpu::Solid& solid) { return !snappingAxesOf(solid).empty(); });
}

bool MistakenScan::hasOnlyFacesAlongGrid() const {
    return std::ranges::all_of(model_.solids, [this](const gpu::Solid& solid) {
        return snappingAxesOf(solid).size() == (scanner_.hasOneRow() ? 2U : 3U);
    });
}

Mistakes MistakenScan::forced() const {
    return Mistakes().with(Transposed, stack_.columns == scene_.scanner.detector.columns ? 0 : form::plain);
}

bool MistakenScan::allows(const Mistakes& mistakes, CauseId id) const {
    const bool isCone = scanner_.gantryOf(mistakes).beam == Beam::Cone;
    const bool hasSteps = !scanner_.hasPoses() && scene_.scanner.trajectory.viewCount() > 1;
    switch (id) {
        case ValueOffset:
            return !mistakes.has(Transmission);
        case FlipRows:
            return !scanner_.hasOneRow() || mistakes.has(Transposed);
        case Transposed:
            // Otherwise the stack's sides already show that it is not.
            return !scanner_.hasOneRow() && (stack_.headerless || stack_.stated || stack_.rows == stack_.columns);
        case DetectorRoll:
            return !scanner_.hasOneRow();
        case EndAngleRepeated:
        case Arc:
            return hasSteps;
        case Pitch:
            return hasSteps && !scanner_.hasOneRow();
        case AxisOffset:
        case DetectorTilt:
        case CurvedDetector:
            return isCone;
        case OtherBeam:
            return !scanner_.hasPoses();
        case Distances:
            return isCone && !scanner_.hasPoses();
        case RaysEndAtDetector:
            if (!detectorCuts_) detectorCuts_ = detectorCuts();
            return *detectorCuts_;
        case OneRayPerCell:
            return scene_.scanner.detector.subsamples > 1;
        default:
            return true;
    }
}

Parameters MistakenScan::parametersOf(const Mistakes& mistakes, CauseId id) const {
    Parameters parameters = mistakes.parametersOf(id);
    // A size or a turn is along the shape's own axes, so any of them may show in one row.
    const bool isOwn =
        id == OtherShape && !mistakes.shapes.empty() && mistakes.shapes.back().kind != ShapeChange::Kind::Moved;
    if (scanner_.hasOneRow() && !isOwn) std::erase_if(parameters, leavesPlane);
    return parameters;
}

Parameters MistakenScan::parametersOf(const Mistakes& mistakes) const {
    Parameters all;
    for (const CauseId id : mistakes.ids()) std::ranges::copy(parametersOf(mistakes, id), std::back_inserter(all));
    return all;
}

double MistakenScan::gainOf(const Mistakes& mistakes) const {
    if (!mistakes.has(Transmission)) return mistakes.valueScale();
    const auto beam = mistakes.has(BeamHardening) ? beamOf(exposureWith(mistakes), scene_.phantom.materials) : nullptr;
    return mistakes.valueScale() * (beam ? beam->law : law_).attenuationPerMm;
}

Exposure MistakenScan::exposureWith(const Mistakes& mistakes) const {
    Exposure exposure = mistakes.has(BeamHardening) ? mistakes.beam() : scene_.exposure;
    // The logarithm of an intensity has had no correction.
    if (mistakes.has(Transmission) && exposure.hasSpectrum()) exposure.waterCorrection = false;
    return exposure;
}

gpu::Detector MistakenScan::gridOf(const Mistakes& mistakes) const {
    gpu::Detector grid = detectorOf(scanner_.gantryOf(mistakes));
    // A header that gave the scene its sides has them exchanged along with the cells.
    if (mistakes.has(Transposed) && !stack_.headerless && stack_.columns != grid.rows) {
        std::swap(grid.columns, grid.rows);
        std::swap(grid.cellWidthMm, grid.cellHeightMm);
    }
    if (mistakes.has(OneRayPerCell)) grid.subsamples = 1;
    return grid;
}

gpu::Pose MistakenScan::poseOf(const Mistakes& mistakes, const SelectedView& view) const {
    return scanner_.poseOf(mistakes, gridOf(mistakes), view);
}

const std::shared_ptr<const gpu::Model>& MistakenScan::modelWith(const Mistakes& mistakes) {
    const gpu::Mat3 map = mistakes.axes * phantomScaleOf(mistakes);
    Exposure exposure = exposureWith(mistakes);
    if (!theirModel_ || exposure != exposure_ || map != map_ || mistakes.shapes != changes_ ||
        mistakes.snapped != snapped_) {
        gpu::Model model = exposure == scene_.exposure
                               ? model_
                               : modelOf(scene_.phantom, exposure, scene_.scanner.trajectory.viewCount());
        theirModel_ = std::make_shared<const gpu::Model>(
            mapped(changed(std::move(model), mistakes.snapped, mistakes.shapes), map));
        exposure_ = std::move(exposure);
        map_ = map;
        changes_ = mistakes.shapes;
        snapped_ = mistakes.snapped;
    }
    return theirModel_;
}

std::span<ViewMemory> MistakenScan::memoryFor(std::size_t views) {
    memory_.resize(std::max(memory_.size(), views));
    return std::span(memory_).first(views);
}

void MistakenScan::render(const Mistakes& mistakes, const SelectedView& view, bool noisy,
                          std::unique_ptr<gpu::Images>& image) {
    projector_.fit(image, withTheirCells(gridOf(mistakes), mistakes), 1);
    render(mistakes, {&view, 1}, noisy, projector_, *image);
}

/// Rays that end at the detector take one view at a time.
void MistakenScan::render(const Mistakes& mistakes, std::span<const SelectedView> views, bool noisy,
                          gpu::Projector& projector, gpu::Images& images) {
    std::vector<PosedView> posed;
    for (const SelectedView& view : views) posed.push_back({poseOf(mistakes, view), view.position.view});
    CompiledScene scene{.model = modelWith(mistakes), .spotMm = focalSpotOf(scanner_.gantryOf(mistakes))};
    if (noisy) scene.exposure = exposureOf(scene_);
    if (mistakes.has(RaysEndAtDetector))
        scene.model = std::make_shared<const gpu::Model>(
            beforeDetector(gpu::inView(*scene.model, posed[0].number), posed[0].pose, images.detector()));
    simulateViews(scene, posed, projector, images, stop_);
}

std::vector<float> MistakenScan::project(const Mistakes& mistakes, const gpu::Detector& grid,
                                         std::span<const SelectedView> views, gpu::Projector& projector) {
    const std::size_t batch = mistakes.has(RaysEndAtDetector) ? 1 : views.size();
    std::unique_ptr<gpu::Images>& images = sketches_.at(&projector == &projector_ ? 0 : 1);
    projector.fit(images, withTheirCells(grid, mistakes), static_cast<int>(batch));
    std::vector<float> cells;
    for (std::size_t first = 0; first < views.size(); first += batch) {
        render(mistakes, views.subspan(first, batch), false, projector, *images);
        std::visit([&](auto made) { cells.insert(cells.end(), made.begin(), made.end()); }, images->onHost());
    }
    return cells;
}

std::vector<float> MistakenScan::sketch(const Mistakes& mistakes, const gpu::Detector& grid,
                                        std::span<const SelectedView> views) {
    // The CPU draws a few small pictures of a plain phantom sooner than a card can be asked for them.
    const bool isLight = grid.cells() * views.size() * model_.solids.size() < 200'000;
    if (!projector_.onDevice() || !isLight) return project(mistakes, grid, views, projector_);
    if (!sketcher_) sketcher_ = gpu::makeCpuProjector(gpu::Precision::Single, 1);
    return project(mistakes, grid, views, *sketcher_);
}

View MistakenScan::image(const Mistakes& mistakes, const SelectedView& view, bool noisy) {
    render(mistakes, view, noisy, image_);
    return workspace_->copyOf(workspace_->borrow(*image_));
}

View MistakenScan::arranged(const Mistakes& mistakes, const View& stored) const {
    const gpu::Detector grid = gridOf(mistakes);
    return diagnosis::arranged(mistakes, stored, {grid.columns, grid.rows});
}

View MistakenScan::read(ViewSource& source, std::size_t place) const {
    std::vector<float> buffer;
    return workspace_->copyOf(source.lend(static_cast<int>(place), buffer));
}

LoadedFaults MistakenScan::load(const std::shared_ptr<const CellFaults>& faults, gpu::Size size) const {
    if (!faults) return {};
    const std::scoped_lock lock(faultsInUse_);
    if (faults_.first == faults) return faults_.second;
    std::vector<float> sound(faults->bad.empty() ? 0 : size.cells());
    for (const std::size_t cell : faults->bad) sound[cell] = gpu::leftOut;
    const auto loaded = [&](const std::vector<float>& cells) {
        // This thread holds the lock, so it must not take up another's work while it waits for the copy.
        return cells.empty()
                   ? View()
                   : tbb::this_task_arena::isolate([&]() -> View { return workspace_->copyOf(cells.data(), size); });
    };
    faults_ = {faults, {loaded(sound), loaded(faults->offsets), loaded(faults->extraGains)}};
    return faults_.second;
}

}  // namespace phantomscope::app::diagnosis
