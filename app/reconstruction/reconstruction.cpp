#include "app/reconstruction/reconstruction.h"

#include <algorithm>
#include <utility>

#include "app/base/errors.h"
#include "app/base/memory.h"
#include "app/io/images/stack_fit.h"

namespace phantomscope::app {
namespace {

/// Each batch is a pass over the volume, so it has as many views as a modest buffer holds.
constexpr std::size_t deviceBatchCells = std::size_t{24} << 20U;
constexpr std::size_t hostBatchCells = std::size_t{6} << 20U;
constexpr std::size_t mostDeviceBatchViews = 1024, mostHostBatchViews = 64;
/// Asking a card for its free memory takes longer than a small reconstruction.
constexpr std::size_t bytesThatAnyCardHas = std::size_t{128} << 20U;

/// The voxels from one index along z to another.
gpu::Volume slabOf(gpu::Volume volume, int first, int end) {
    for (const auto& [own, count] : {std::pair(0, &volume.columns), {1, &volume.rows}, {2, &volume.slices}}) {
        if (volume.stepsMm[own].z == 0) continue;
        volume.centerMm += (first + end - *count) / 2.0 * volume.stepsMm[own];
        *count = end - first;
    }
    return volume;
}

}  // namespace

Reconstruction::Reconstruction(const Scene& scene, ViewSelection views, const gpu::Volume& volume,
                               const MethodOptions& options, const BackendOptions& machine)
    : scan_(scene.withoutShapes()),
      volume_(volume),
      plan_(scene, std::move(views), volume, options),
      machine_(machine) {}

std::size_t Reconstruction::viewCells() const {
    return std::max(plan_.rows().detector().cells(), plan_.layout().setup.plane.cells());
}

ViewFeed Reconstruction::feedOf(const ViewInput& input, gpu::Projector& projector) const {
    return {plan_.rows(),
            plan_.views(),
            input,
            projector,
            machine_.threads,
            viewsInBatch(projector.onDevice()),
            [this](std::size_t view) { return plan_.needs(view); }};
}

std::size_t Reconstruction::viewsInBatch(bool onDevice) const {
    return std::clamp<std::size_t>(
        (onDevice ? deviceBatchCells : hostBatchCells) / viewCells(), 1,
        std::min(onDevice ? mostDeviceBatchViews : mostHostBatchViews, plan_.views().size()));
}

std::size_t Reconstruction::bytesNeeded(bool onDevice) const {
    return (plan_.support() != nullptr ? gpu::bytesOf(plan_.support()->setup) : volume_.voxels() * sizeof(float)) +
           (4 * viewsInBatch(onDevice) + 3) * viewCells() * sizeof(float);
}

void Reconstruction::start(bool onDevice) {
    backprojector_.reset();
    solver_.reset();
    slabs_ = {};
    onDevice_ = onDevice;
    added_ = 0;
    iterated_ = 0;
    starvedCells_ = 0;
    if (!onDevice) checkMemory(bytesNeeded(false), "use a smaller volume");
    const gpu::Hardware hardware{onDevice, machine_.device, machine_.threads};
    if (plan_.support() != nullptr) {
        solver_ = gpu::makeSolver(plan_.support()->setup, hardware);
    } else {
        backprojector_ = gpu::makeBackprojector(plan_.layout().setup, hardware);
    }
}

void Reconstruction::addBatch(std::size_t first, std::size_t count, gpu::Images& images, const gpu::StopCheck& stop) {
    if (backprojector_) return backprojector_->add(plan_.batchOf(first, count), images, stop);
    const std::vector<std::size_t>& used = plan_.support()->views;
    for (auto view = std::ranges::lower_bound(used, first); view != used.end() && *view < first + count; ++view)
        solver_->store(view - used.begin(), images, static_cast<int>(*view - first));
}

void Reconstruction::runUpTo(std::size_t endView, int iterations, gpu::Projector& projector, const ViewInput& input,
                             const JobControl& control) {
    if (plan_.support() != nullptr) endView = plan_.views().size();
    if (!std::exchange(isSound_, false) || endView < added_ || iterations < iterated_ ||
        onDevice_ != projector.onDevice())
        start(projector.onDevice());
    isSound_ = true;
    const ViewFeed feed = feedOf(input, projector);
    feed.run(added_, endView, control.stop,
             [&](std::size_t first, std::size_t count, gpu::Images* images, std::uint64_t starved) {
                 isSound_ = false;
                 if (images != nullptr) addBatch(first, count, *images, control.stop);
                 isSound_ = true;
                 added_ += count;
                 starvedCells_ += starved;
                 if (control.progress) control.progress(added_, endView);
             });
    while (solver_ && iterated_ < iterations) {
        isSound_ = false;
        residual_ = solver_->iterate(control.stop);
        isSound_ = true;
        tvWeight_ = solver_->tvWeight();
        ++iterated_;
        if (control.iterated) control.iterated(iterated_, iterations, residual_);
    }
}

void Reconstruction::run(gpu::Projector& projector, const ViewInput& input, const JobControl& control,
                         std::optional<std::size_t> mostBytes) {
    const std::size_t needed = bytesNeeded(projector.onDevice());
    if (!mostBytes && projector.onDevice() && needed > bytesThatAnyCardHas)
        mostBytes = gpu::freeBytesOnCard(machine_.device) / 10 * 8;
    if (mostBytes && needed > *mostBytes && gpu::latticeOf(volume_).size.z > 1)
        return runInSlabs(projector, input, control, *mostBytes);
    runUpTo(plan_.views().size(), plan_.iterations(), projector, input, control);
}

void Reconstruction::runInSlabs(gpu::Projector& projector, const ViewInput& input, const JobControl& control,
                                std::size_t mostBytes) {
    const gpu::Lattice whole = gpu::latticeOf(volume_);
    MethodOptions options = plan_.options();
    const auto slabFrom = [&](int first, int slices) {
        return Reconstruction(scan_, plan_.views(), slabOf(volume_, first, std::min(first + slices, whole.size.z)),
                              options, machine_);
    };
    // The outermost slabs need the most rows, and the middle one of a helix the most views.
    int slices = whole.size.z;
    const auto fits = [&](int first) { return slabFrom(first, slices).bytesNeeded(projector.onDevice()) <= mostBytes; };
    while (slices > 1 && !(fits(0) && fits((whole.size.z - slices) / 2) && fits(whole.size.z - slices)))
        slices = (slices + 1) / 2;

    const std::size_t count = (whole.size.z + slices - 1) / slices;
    checkMemory((volume_.voxels() + volume_.voxels() / whole.size.z * slices) * sizeof(float), "use a smaller volume");
    backprojector_.reset();
    solver_.reset();
    isSound_ = false;
    starvedCells_ = 0;
    residual_ = 0;
    slabs_.resize(volume_.voxels());
    std::vector<float> voxels;
    // From the middle on, where the object is, so that all slabs share a weight that suits it.
    for (std::size_t done = 0; done < count; ++done) {
        const int first = static_cast<int>((count / 2 + done) % count) * slices;
        Reconstruction slab = slabFrom(first, slices);
        JobControl ofSlab = control;
        if (control.progress)
            ofSlab.progress = [&](std::size_t views, std::size_t all) {
                control.progress(done * all + views, count * all);
            };
        slab.runUpTo(plan_.views().size(), plan_.iterations(), projector, input, ofSlab);
        voxels.resize(slab.volume_.voxels());
        slab.read(0, voxels);
        const std::size_t run = whole.strides.z * gpu::latticeOf(slab.volume_).size.z;
        for (std::size_t place = 0; place < voxels.size(); place += run)
            std::copy_n(&voxels[place], run, &slabs_[(place / run * whole.size.z + first) * whole.strides.z]);
        starvedCells_ += slab.starvedCells_;
        residual_ = std::max(residual_, slab.residual_);
        tvWeight_ = slab.tvWeight_;
        if (tvWeight_ > 0) options.tvWeight = tvWeight_;
    }
    if (std::exchange(starvedCells_, 0) == 0) return;
    // The slabs share rows, so their counts hold some cells twice.
    feedOf(input, projector)
        .run(0, plan_.views().size(), control.stop,
             [&](std::size_t, std::size_t, gpu::Images*, std::uint64_t starved) { starvedCells_ += starved; });
}

void Reconstruction::read(std::size_t firstVoxel, std::span<float> voxels, const gpu::VoxelScale& unit) {
    if (backprojector_) return backprojector_->read(firstVoxel, voxels, unit);
    if (solver_) return solver_->read(firstVoxel, voxels, unit);
    std::ranges::transform(std::span(slabs_).subspan(firstVoxel, voxels.size()), voxels.begin(),
                           [&](float density) { return static_cast<float>(unit.of(density)); });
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
        reconstruction_.read((first + slice) * voxels.size(), voxels, unit());
        images.write(slice, voxels);
    }
}

}  // namespace phantomscope::app
