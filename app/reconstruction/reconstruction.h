// Reconstructs a volume by the plan's method. Filtered backprojection streams the views, so it holds the volume and a
// batch or two. An iterative method holds the rows that it needs of all the views.
#pragma once

#include "app/io/images/view_source.h"
#include "app/reconstruction/scan_plan.h"
#include "app/reconstruction/view_feed.h"
#include "app/scan/backend.h"
#include "app/scan/image_stream.h"
#include "app/scan/volume_slices.h"

namespace phantomscope::app {

class Reconstruction {
public:
    /// It allocates no volume yet. `machine` gives the threads and the card. Throws InputError.
    Reconstruction(const Scene& scene, ViewSelection views, const gpu::Volume& volume, const MethodOptions& options,
                   const BackendOptions& machine = {});

    /// Does all the work, on the same hardware as the projector. A volume that needs more than `mostBytes` there goes
    /// in slabs, which collect in host memory. By default that is most of what a card has free.
    void run(gpu::Projector& projector, const ViewInput& input, const JobControl& control,
             std::optional<std::size_t> mostBytes = std::nullopt);
    /// The same in steps: first the views up to `endView`, by their place in the selection, and then so many
    /// iterations. It goes on from the last call, or starts again if that did more. An iterative method takes all
    /// views.
    void runUpTo(std::size_t endView, int iterations, gpu::Projector& projector, const ViewInput& input,
                 const JobControl& control);
    /// Copies voxels out of the volume, after either. If it is on the card, they may lie there too.
    void read(std::size_t firstVoxel, std::span<float> voxels, const gpu::VoxelScale& unit = {});

    bool isOnDevice() const { return onDevice_ && slabs_.empty(); }
    const ScanPlan& plan() const { return plan_; }
    /// In the views that it has projected itself.
    std::uint64_t starvedCells() const { return starvedCells_; }
    /// Of an iterative method: as gpu::IterativeSolver has them.
    double residual() const { return residual_; }
    double tvWeight() const { return tvWeight_; }

private:
    std::size_t viewCells() const;
    ViewFeed feedOf(const ViewInput& input, gpu::Projector& projector) const;
    std::size_t viewsInBatch(bool onDevice) const;
    std::size_t bytesNeeded(bool onDevice) const;
    void start(bool onDevice);
    void addBatch(std::size_t first, std::size_t count, gpu::Images& images, const gpu::StopCheck& stop);
    void runInSlabs(gpu::Projector& projector, const ViewInput& input, const JobControl& control,
                    std::size_t mostBytes);

    Scene scan_;  ///< Without its shapes.
    gpu::Volume volume_;
    ScanPlan plan_;
    BackendOptions machine_;
    std::unique_ptr<gpu::Backprojector> backprojector_;
    std::unique_ptr<gpu::IterativeSolver> solver_;
    std::vector<float> slabs_;
    /// It is false while a step is under way, since an exception may leave that half done.
    bool isSound_ = false;
    bool onDevice_ = false;
    std::size_t added_ = 0;
    int iterated_ = 0;
    std::uint64_t starvedCells_ = 0;
    double residual_ = 0, tvWeight_ = 0;
};

/// The slices of a finished reconstruction, which must outlive this. Any projector on the CPU can fill them.
class ReconstructedSlices final : public VolumeSlices {
public:
    ReconstructedSlices(const Scene& scene, const gpu::Volume& volume, VolumeUnit unit, Reconstruction& reconstruction)
        : VolumeSlices(scene, volume, unit, "reconstruction"), reconstruction_(reconstruction) {}

    void fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
              const gpu::StopCheck& stop) const override;
    /// Quicker than `fill`. For a reconstruction on a card, the voxels may lie there.
    void readInto(float* voxels, std::size_t firstSlice, std::size_t slices) const {
        reconstruction_.read(firstSlice * imageSize().cells(), {voxels, slices * imageSize().cells()}, unit());
    }

private:
    Reconstruction& reconstruction_;
};

/// Throws an InputError unless the stack has the size of the scene's detector, and these views.
void checkReconstructible(const StackShape& stack, const Detector& detector, const ViewSelection& views);

}  // namespace phantomscope::app
