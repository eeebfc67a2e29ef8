#include "app/measure/inserts.h"

#include "app/base/errors.h"
#include "app/measure/reading.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/scene_model.h"
#include "app/scene/transforms.h"
#include "app/shapes/modules.h"
#include "app/shapes/pick.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t mostInsertRegions = 200, mostInsertSlices = 12;
/// Each insert that is tried asks every shape.
constexpr std::size_t mostInsertsTried = 2000;

/// Whether the phantom is the same all over it, and a little around it.
bool isUniformAround(const gpu::Model& model, Measurement region) {
    region.pointsMm[1][0] += (region.pointsMm[1][0] - region.pointsMm[0][0]) / 4;
    const auto [lowMm, highMm] = boundsOf(region);
    const SliceGrid grid = gridOver({2, region.on.placeMm}, lowMm, highMm, 0, 48);
    const Picture truth(grid, sliceOf(model, grid));
    return readingOf(region, &truth).deviation == 0.0;
}

/// The largest that lies in the shape and in nothing else, if it holds a few cells.
std::optional<Measurement> regionIn(const Shape& shape, const gpu::Vec3& centerMm, double radiusMm,
                                    const gpu::Model& model, double cellMm) {
    for (int tries = 0; tries < 3 && radiusMm >= 2.5 * cellMm && holds(shape, centerMm); ++tries, radiusMm *= 0.6) {
        Measurement region{shape.name,
                           MeasurementType::Circle,
                           {PictureKind::Reconstruction, 2, centerMm.z},
                           {{centerMm.x, centerMm.y}, {tidy(centerMm.x + radiusMm, radiusMm), centerMm.y}}};
        if (isUniformAround(model, region)) return region;
    }
    return std::nullopt;
}

double levelRadiusOf(const Shape& shape) {
    return std::min(reachOf(shape, {1, 0, 0}), reachOf(shape, {0, 1, 0}));
}

/// Near the body's middle, where no insert is.
std::optional<Measurement> backgroundAt(double zMm, const Shapes& shapes, const Shape& body, const gpu::Model& model,
                                        double cellMm) {
    const double radiusMm = levelRadiusOf(body);
    for (int spot = 0; spot < 40; ++spot) {
        gpu::Vec3 centerMm =
            vectorOf(body.centerMm) +
            tidy(rotationOf({0, 0, 137.5 * spot})[0] * (radiusMm * 0.12 * std::sqrt(spot)), 1e11 * radiusMm);
        centerMm.z = zMm;
        const std::vector<std::size_t> around = shapesAround(shapes, centerMm, 0);
        if (around.empty() || sizeOf(shapes[around.front()]) < sizeOf(body) / 2) continue;
        if (auto region = regionIn(shapes[around.front()], centerMm, radiusMm / 10, model, cellMm)) {
            region->name += fmt::format(", z = {:.4g}", zMm);
            region->isBackground = true;
            return region;
        }
    }
    return std::nullopt;
}

}  // namespace

InsertRegions regionsOfInserts(const Scene& scene) {
    const Shapes& shapes = scene.phantom.shapes;
    const std::optional<std::size_t> body = bodyOf(shapes);
    if (!body) throw InputError("no shape is switched on, so there is nothing to measure");
    const gpu::Model model = modelOf(scene);
    const double cellMm = cellAtAxisMm(scene.scanner);
    InsertRegions found;
    std::vector<Measurements> slices;
    std::size_t count = 0;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const Shape& shape = shapes[index];
        if (!shape.enabled || sizeOf(shape) >= sizeOf(shapes[*body]) / 2) continue;
        // A slice that is there already will do, if it passes near the middle.
        gpu::Vec3 centerMm = vectorOf(shape.centerMm);
        auto slice = std::ranges::find_if(slices, [&](const Measurements& regions) {
            return std::abs(regions.front().on.placeMm - centerMm.z) <= reachOf(shape, {0, 0, 1}) / 3;
        });
        if (slice != slices.end()) centerMm.z = slice->front().on.placeMm;
        const bool hasRoom = count < mostInsertRegions && index < mostInsertsTried &&
                             (slice != slices.end() || slices.size() < mostInsertSlices);
        const auto region =
            hasRoom ? regionIn(shape, centerMm, 0.6 * levelRadiusOf(shape), model, cellMm) : std::nullopt;
        ++(region ? count : found.leftOut);
        if (region) (slice != slices.end() ? *slice : slices.emplace_back()).push_back(*region);
    }
    for (const Measurements& regions : slices) {
        if (const auto background = backgroundAt(regions.front().on.placeMm, shapes, shapes[*body], model, cellMm))
            found.regions.push_back(*background);
        found.regions.insert(found.regions.end(), regions.begin(), regions.end());
    }
    if (found.regions.empty())
        throw InputError("no insert is uniform over 8 of the detector's cells, so none can hold a region");
    return found;
}

void mergeMeasurements(Measurements& all, const Measurements& added) {
    std::erase_if(all, [&](const Measurement& old) {
        return old.on.kind == PictureKind::Reconstruction && old.isRegion() &&
               std::ranges::count(added, old.name, &Measurement::name) > 0;
    });
    if (all.size() + added.size() > maxMeasurements)
        throw InputError("a scene may hold {} measurements", maxMeasurements);
    all.insert(all.end(), added.begin(), added.end());
}

RegionTies tiesOf(const Scene& scene) {
    std::map<std::string_view, std::size_t> circles;
    for (std::size_t index = 0; index < scene.measurements.size(); ++index) {
        const Measurement& region = scene.measurements[index];
        if (region.type == MeasurementType::Circle && region.on.kind != PictureKind::Detector && region.on.across == 2)
            circles.emplace(region.name, index);
    }
    RegionTies ties;
    for (auto shape = scene.phantom.shapes.begin(); !circles.empty() && shape != scene.phantom.shapes.end(); ++shape) {
        const auto found = circles.extract(shape->name);
        if (found.empty()) continue;
        const Measurement& region = scene.measurements[found.mapped()];
        if (std::hypot(region.pointsMm[0][0] - shape->centerMm[0], region.pointsMm[0][1] - shape->centerMm[1]) < 1e-3)
            ties[shape->name] = {found.mapped(), shape->centerMm[2] - region.on.placeMm};
    }
    return ties;
}

void followTies(Scene& scene, RegionTies ties) {
    for (auto shape = scene.phantom.shapes.begin(); !ties.empty() && shape != scene.phantom.shapes.end(); ++shape) {
        const auto tie = ties.extract(shape->name);
        if (tie.empty()) continue;
        Measurement& region = scene.measurements[tie.mapped().first];
        const auto [x, y, z] = shape->centerMm;
        const Pair shiftMm{x - region.pointsMm[0][0], y - region.pointsMm[0][1]};
        const auto placed = [](double mm) { return std::clamp(std::round(mm * 1e9) / 1e9, -1e7, 1e7); };
        if (std::abs(z - tie.mapped().second - region.on.placeMm) > 1e-6)
            region.on.placeMm = placed(z - tie.mapped().second);
        if (std::hypot(shiftMm[0], shiftMm[1]) < 1e-3) continue;
        for (Pair& point : region.pointsMm) point = {placed(point[0] + shiftMm[0]), placed(point[1] + shiftMm[1])};
    }
}

}  // namespace phantomscope::app
