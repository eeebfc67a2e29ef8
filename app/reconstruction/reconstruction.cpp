#include "app/reconstruction/reconstruction.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/io/images/stack_fit.h"
#include "app/reconstruction/scan_checks.h"

namespace phantomscope::app {
namespace {

/// Each batch is a pass over the volume, so it has as many views as a modest buffer holds.
constexpr std::size_t deviceBatchCells = std::size_t{16} << 20U;
constexpr std::size_t hostBatchCells = std::size_t{6} << 20U;
constexpr std::size_t maxBatchViews = 64;

}  // namespace

Reconstruction::Reconstruction(const Scene& scene, ViewSelection views, const gpu::Volume& volume, Filter filter,
                               const BackendOptions& machine)
    : views_(std::move(views)),
      layout_(layOutBeam(scene.scanner, volume, filter)),
      redundancy_(views_, layout_),
      rows_(scene.scanner, exposureOf(scene), layout_.firstRow, layout_.rows),
      machine_(machine) {}

void Reconstruction::addViews(std::size_t endView, gpu::Projector& projector, const ViewInput& input,
                              const JobControl& control) {
    const gpu::FdkSetup& setup = layout_.setup;
    const std::size_t viewCells = std::max(rows_.detector().cells(), setup.plane.cells());
    const std::size_t batchViews = std::clamp<std::size_t>(
        (projector.onDevice() ? deviceBatchCells : hostBatchCells) / viewCells, 1, maxBatchViews);
    if (!backprojector_ || endView < added_ || onDevice_ != projector.onDevice()) {
        backprojector_.reset();
        onDevice_ = projector.onDevice();
        added_ = 0;
        starvedCells_ = 0;
        checkMemory(((onDevice_ ? 0 : setup.grid.voxels()) + (3 * batchViews + 3) * viewCells) * sizeof(float),
                    "use a smaller volume");
        backprojector_ = onDevice_ ? gpu::makeCudaBackprojector(setup, machine_.device)
                                   : gpu::makeCpuBackprojector(setup, machine_.threads);
    }
    std::unique_ptr<gpu::Images> images;
    while (added_ < endView) {
        gpu::throwIfStopped(control.stop);
        const auto count = static_cast<int>(std::min(batchViews, endView - added_));
        if (!images || images->views() != count) {
            images.reset();
            images = projector.allocate(rows_.detector(), count);
        }
        std::uint64_t starved = 0;
        if (const ViewReader* reader = std::get_if<ViewReader>(&input)) {
            for (int index = 0; index < count; ++index) {
                const std::vector<float> cells = (*reader)(added_ + index);
                images->write(index, std::span(cells).subspan(rows_.firstCell(), rows_.detector().cells()));
            }
        } else {
            rows_.project(std::get<std::shared_ptr<const gpu::Model>>(input), std::span(views_).subspan(added_, count),
                          projector, *images, control.stop);
            starved = rows_.starvedCellsIn(*images);
        }
        // A volume that has part of a batch is dropped with the exception.
        std::unique_ptr<gpu::Backprojector> atWork = std::move(backprojector_);
        atWork->add(redundancy_.batchOf(added_, count), *images, control.stop);
        backprojector_ = std::move(atWork);
        added_ += count;
        starvedCells_ += starved;
        if (control.progress) control.progress(added_, endView);
    }
}

Findings Reconstruction::findingsOn(const ScannedObject& object) const {
    return findingsOf(layout_, coverage(), object);
}

void checkReconstructible(const StackShape& stack, const Detector& detector, const ViewSelection& views) {
    checkFit(stack, detector, views);
    if (stack.columns == detector.columns) return;
    throw InputError("{:?} has {} columns × {} rows, and the scene has {} × {}; transpose its views, or use {}",
                     stack.name, stack.columns, stack.rows, detector.columns, detector.rows,
                     detectorSizeSettings(stack));
}

void ReconstructedSlices::fill(gpu::Projector& /*projector*/, std::size_t first, gpu::Images& images,
                               const gpu::StopCheck& /*stop*/) const {
    std::vector<float> voxels(imageSize().cells());
    for (int slice = 0; slice < images.views(); ++slice) {
        reconstruction_.read((first + slice) * voxels.size(), voxels);
        if (unit() != gpu::VoxelScale()) {
            for (float& voxel : voxels) voxel = static_cast<float>(unit().of(voxel));
        }
        images.write(slice, voxels);
    }
}

}  // namespace phantomscope::app
