#include "app/scan/image_stream.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <numeric>
#include <string>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/io/images/metadata.h"
#include "gpu/math/solids.h"

namespace phantomscope::app {
namespace {

/// A card needs many views at once to be busy. The CPU does not, and small batches keep the progress moving.
constexpr std::size_t deviceBatchCells = std::size_t{8} << 20U;
constexpr std::size_t hostBatchCells = std::size_t{1} << 20U;
constexpr std::size_t maxBatchViews = 256;

/// Calls `prepare` for each batch as soon as it is computed, and the function that it returns on another thread.
template <class Prepare>
void streamBatches(const Stack& stack, gpu::Projector& projector, const JobControl& control, Prepare prepare) {
    const gpu::Detector& detector = stack.detector;
    const std::size_t total = stack.numbers.size();
    const std::size_t batchCells = projector.onDevice() ? deviceBatchCells : hostBatchCells;
    const std::size_t batchViews = std::clamp<std::size_t>(batchCells / detector.cells(), 1, maxBatchViews);
    // Two batches and a writer's copy of one view.
    checkMemory((2 * batchViews + 1) * detector.cells() * gpu::bytesPerCell(projector.precision()));

    std::array<std::unique_ptr<gpu::Images>, 2> buffers;
    std::future<void> handling;  // Declared after the buffers, so that an exception waits for it before they go.
    for (std::size_t first = 0; first < total; first += batchViews) {
        const auto count = static_cast<int>(std::min(batchViews, total - first));
        std::swap(buffers[0], buffers[1]);
        if (!buffers[0] || buffers[0]->views() != count) {
            buffers[0].reset();
            buffers[0] = projector.allocate(detector, count);
        }
        gpu::Images& images = *buffers[0];
        stack.fill(projector, first, images, control.stop);
        const auto handle = prepare(images);

        if (handling.valid()) handling.get();
        handling = std::async(std::launch::async, [&, handle, done = first + count] {
            handle();
            if (control.progress) control.progress(done, total);
        });
    }
    if (handling.valid()) handling.get();
}

}  // namespace

gpu::Exposure exposureOf(const Exposure& exposure, Quantity quantity) {
    return {exposure.attenuationPerMm, exposure.photons, static_cast<std::uint64_t>(exposure.seed),
            quantity == Quantity::Transmission};
}

Stack projectionsOf(const Scene& scene, const ViewSelection& views, Quantity quantity) {
    Stack stack{quantity == Quantity::Transmission ? Stack::Content::Transmissions : Stack::Content::LineIntegrals,
                detectorOf(scene.scanner)};
    std::vector<gpu::Pose> poses;
    std::vector<double> noiseViews;
    for (const SelectedView& view : views) {
        stack.numbers.push_back(view.number);
        poses.push_back(poseOf(scene.scanner, view.position));
        noiseViews.push_back(view.position.view);
    }
    const Metadata metadata(scene, quantity == Quantity::Transmission ? "transmission" : "line-integral");
    stack.describe = [metadata, views, poses](std::size_t image) {
        return metadata.ofView(views[image], poses[image]);
    };
    stack.poses = poses;
    stack.fill = [model = modelOf(scene.phantom), poses = std::move(poses), noiseViews = std::move(noiseViews),
                  exposure = exposureOf(scene.exposure, quantity)](gpu::Projector& projector, std::size_t first,
                                                                   gpu::Images& images, const gpu::StopCheck& stop) {
        if (first == 0) projector.setModel(model);
        projector.project(std::span(poses).subspan(first, images.views()), images, stop);
        if (exposure.changesCells()) images.expose(exposure, std::span(noiseViews).subspan(first, images.views()));
    };
    return stack;
}

gpu::Mat3 rotationInto(VolumeAxes axes) {
    return axes == VolumeAxes::Rtk ? gpu::Mat3(0, 0, 1, 1, 0, 0, 0, 1, 0) : gpu::Mat3(1);
}

Stack volumeOf(const Scene& scene, const VolumeGrid& grid, VolumeAxes axes, std::string_view content) {
    for (const int side : grid.size) {
        if (side < 1 || side > 2048) throw InputError("a volume's size must be from 1 to 2048 a side, not {}", side);
    }
    if (grid.samples < 1 || grid.samples > 16)
        throw InputError("the samples must be from 1 to 16, not {}", grid.samples);
    const double voxelMm =
        grid.voxelMm.value_or(2 * figuresOf(scene.scanner).fieldRadiusMm / std::max(grid.size[0], grid.size[1]));
    if (!grid.voxelMm && !(voxelMm >= 1e-6))
        throw InputError("this scanner has no field of view to span; give --voxel");
    if (!(voxelMm >= 1e-6 && voxelMm <= 1e7))
        throw InputError("the voxel must be from 1e-06 to 10000000 mm, not {}", voxelMm);
    for (const double placeMm : grid.centerMm) {
        if (!(std::abs(placeMm) <= 1e7)) throw InputError("the centre must lie within 10000000 mm, not at {}", placeMm);
    }

    // The voxelizer's grid is centred on the origin, so the model moves instead.
    gpu::Model model = modelOf(scene.phantom);
    const gpu::Mat3 rotation = rotationInto(axes);
    for (gpu::Solid& solid : model.solids) {
        solid.centerMm = rotation * (solid.centerMm - vectorOf(grid.centerMm));
        solid.axes = rotation * solid.axes;
    }
    const glm::ivec3 size = rotation * gpu::Vec3(grid.size[0], grid.size[1], grid.size[2]);
    Stack stack{Stack::Content::Volume, {size[0], size[1], voxelMm, voxelMm, grid.samples}, std::vector<int>(size[2])};
    std::iota(stack.numbers.begin(), stack.numbers.end(), 0);
    stack.centerMm = rotation * vectorOf(grid.centerMm);
    stack.describe = [metadata = Metadata(scene, content), axis = axes == VolumeAxes::Rtk ? 0 : 2, voxelMm,
                      centerMm = vectorOf(grid.centerMm), slices = size[2]](std::size_t image) {
        gpu::Vec3 middleMm = centerMm;
        middleMm[axis] += (static_cast<double>(image) - (slices - 1) / 2.0) * voxelMm;
        return metadata.ofVolumeSlice(axis, middleMm, voxelMm);
    };
    stack.fill = [model = std::move(model), voxelMm, slices = size[2]](
                     gpu::Projector& projector, std::size_t first, gpu::Images& images, const gpu::StopCheck& stop) {
        const double firstZMm = (static_cast<double>(first) - (slices - 1) / 2.0) * voxelMm;
        gpu::Model inSlab{{}, model.planes, model.overlap};
        std::ranges::copy_if(model.solids, std::back_inserter(inSlab.solids), [&](const gpu::Solid& solid) {
            const double reachMm = gpu::reachAlong(solid, {0, 0, 1}) + voxelMm;
            return solid.centerMm.z + reachMm >= firstZMm &&
                   solid.centerMm.z - reachMm <= firstZMm + images.views() * voxelMm;
        });
        projector.setModel(inSlab);
        projector.voxelize(firstZMm, images, stop);
    };
    return stack;
}

void forEachBatch(const Stack& stack, gpu::Projector& projector, const JobControl& control,
                  const std::function<void(gpu::Images&)>& handle) {
    streamBatches(stack, projector, control, [&](gpu::Images& images) { return [&] { handle(images); }; });
}

void forEachBatchOnHost(const Stack& stack, gpu::Projector& projector, const JobControl& control,
                        const std::function<void(gpu::Images&, const gpu::HostCells&)>& handle) {
    streamBatches(stack, projector, control,
                  [&](gpu::Images& images) { return [&, cells = images.onHost()] { handle(images, cells); }; });
}

gpu::Statistics statisticsOf(const Stack& stack, const gpu::CellFilter& filter, gpu::Projector& projector,
                             const JobControl& control) {
    gpu::Statistics total;
    forEachBatch(stack, projector, control,
                 [&](gpu::Images& images) { total = merged(total, images.statistics(filter)); });
    return total;
}

}  // namespace phantomscope::app
