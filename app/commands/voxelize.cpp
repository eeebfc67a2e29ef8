#include "app/commands/voxelize.h"

#include <fmt/ranges.h>

#include <cmath>

#include "app/base/errors.h"
#include "app/shapes/grid_sampling.h"
#include "app/shapes/scan_notes.h"
#include "app/shapes/slice.h"

namespace phantomscope::app {
namespace {

constexpr std::size_t mostNamedShapes = 8;

SampleGrid sampleGridOf(const VolumeOptions& grid) {
    return {volumeOf({}, grid), samplesOf(grid)};
}

bool changesDensity(const gpu::Solid& solid, const gpu::Model& model) {
    return solid.density != 0 || model.overlap == Overlap::Replace;
}

/// Whether some solid's surface passes between the samples, and no later solid paints over them all.
bool showsForm(const gpu::Model& model, const VolumeOptions& grid, const gpu::StopCheck& stop) {
    const SampleGrid samples = sampleGridOf(grid);
    const bool oneVoxel = grid.size == std::array{1, 1, 1};
    for (auto solid = model.solids.rbegin(); solid != model.solids.rend(); ++solid) {
        if (!changesDensity(*solid, model) || !samples.hits(*solid, model.planes.data(), stop)) continue;
        if (oneVoxel || !samples.liesWithin(*solid, model.planes.data())) return true;
        if (model.overlap == Overlap::Replace) return false;
    }
    return false;
}

/// To a few digits, as the advice prints it.
double roundedTo(double value, double unit) {
    return std::round(value / unit) * unit + 0.0;
}

/// The settings of the smallest change that shows the phantom. Each is tried before it is advised.
Diagnostic adviceFor(const gpu::Model& model, const Extent& extent, const VolumeOptions& given,
                     const gpu::StopCheck& stop) {
    const gpu::Vec3 spanMm = 2.1 * extent.halfMm() / gpu::Vec3(given.size[0], given.size[1], given.size[2]);
    const double voxelMm = std::clamp(std::max({spanMm.x, spanMm.y, spanMm.z}), 1e-6, 1e7);
    const double unitMm = std::pow(10, std::floor(std::log10(voxelMm)) - 2);
    VolumeOptions moved = given;
    for (int axis = 0; axis < 3; ++axis)
        moved.centerMm.at(axis) = std::clamp(roundedTo(extent.middleMm()[axis], unitMm), -1e7, 1e7);
    VolumeOptions fitted = moved;
    fitted.voxelMm = roundedTo(voxelMm, unitMm);

    for (VolumeOptions grid : {given, moved, fitted}) {
        for (; grid.samples <= 16; grid.samples *= 2) {
            if (!showsForm(model, grid, stop)) continue;
            Settings settings;
            if (grid.centerMm != given.centerMm)
                settings.push_back(setting(Option::Center, fmt::format("{:.12g}", fmt::join(grid.centerMm, ","))));
            if (grid.voxelMm != given.voxelMm)
                settings.push_back(setting(Option::Voxel, fmt::format("{:.3g}", grid.voxelMm.value_or(1))));
            if (grid.samples != given.samples) settings.push_back(setting(Option::Samples, grid.samples));
            return diagnostic("use {}", settings);
        }
    }
    return diagnostic("put a finer grid on one of its shapes, with {}, {} and {}", Option::Center, Option::Voxel,
                      Option::Size);
}

std::string listOfNames(std::span<const std::string_view> names) {
    std::vector<std::string> quoted;
    for (const std::string_view name : names.first(std::min(names.size(), mostNamedShapes)))
        quoted.push_back(fmt::format("{:?}", name.substr(0, 60)));
    if (names.size() > quoted.size()) quoted.push_back(fmt::format("and {} more", names.size() - quoted.size()));
    return fmt::format("{}", fmt::join(quoted, ", "));
}

/// At rest, unless one view is named.
gpu::Model modelToDraw(const Scene& scene, const std::string& views) {
    if (views == Request().views) return modelOf(scene);
    const ViewSelection chosen = selectViews(scene.scanner.trajectory, views);
    if (chosen.size() != 1)
        throw InputError("a volume shows the phantom as in one view, and {} names {}", Option::Views, chosen.size());
    return gpu::inView(modelOf(scene), chosen.front().position.view);
}

}  // namespace

RequestedVolume requestedVolume(const Request& request, VolumeAxes axes) {
    const Scene scene = sceneOf(request);
    const gpu::Volume volume = volumeOf(scene.scanner, request.grid, axes);
    VolumeOptions grid = request.grid;
    grid.voxelMm = volume.voxelMm();
    gpu::Model model = modelToDraw(scene, request.views);
    const std::vector<std::string_view> names = namesOfSolids(scene.phantom);

    const SampleGrid samples = sampleGridOf(grid);
    std::vector<std::string_view> outside, between, missed;
    bool anyHit = false;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const gpu::Solid& solid = model.solids[index];
        if (!changesDensity(solid, model)) continue;
        if (samples.hits(solid, model.planes.data(), request.interrupted)) {
            anyHit = true;
            continue;
        }
        (samples.meets(solid) ? between : outside).push_back(names[index]);
        missed.push_back(names[index]);
    }
    const std::optional<Extent> extent = extentOf(model);
    if (extent && (anyHit || !missed.empty()) && !showsForm(model, grid, request.interrupted)) {
        throw InputError(
            "the volume would show nothing of the phantom's form, because {}; {}",
            anyHit ? "all its samples lie in the same shapes" : "no sample falls in " + listOfNames(missed),
            adviceFor(model, *extent, grid, request.interrupted));
    }
    if (!between.empty()) {
        request.note(diagnostic("no sample falls in {}; more {} or a smaller {} may show {}", listOfNames(between),
                                Option::Samples, Option::Voxel, between.size() == 1 ? "it" : "them"));
    }
    if (!outside.empty())
        request.note(fmt::format("{} {} outside the volume", listOfNames(outside), outside.size() == 1 ? "is" : "are"));
    return {VoxelizedPhantom(scene, std::move(model), volume, grid), {missed.begin(), missed.end()}};
}

}  // namespace phantomscope::app
