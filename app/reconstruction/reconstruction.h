// FDK of a circular scan. Views stream through, so it holds the volume and one batch.
#pragma once

#include <variant>

#include "app/io/images/view_source.h"
#include "app/reconstruction/findings.h"
#include "app/reconstruction/redundancy.h"
#include "app/scan/backend.h"
#include "app/scan/detector_rows.h"
#include "app/scan/image_stream.h"
#include "app/scan/volume_slices.h"

namespace phantomscope::app {

/// Gives the line integrals of a whole view, by its place in the selection.
using ViewReader = std::function<std::vector<float>(std::size_t view)>;

/// Where the views come from: a model to project, or someone's stack.
using ViewInput = std::variant<std::shared_ptr<const gpu::Model>, ViewReader>;

class Reconstruction {
public:
    /// It allocates no volume yet. `machine` gives the threads and the card. Throws InputError.
    Reconstruction(const Scene& scene, ViewSelection views, const gpu::Volume& volume, Filter filter,
                   const BackendOptions& machine = {});

    /// Adds the views up to `endView`, by their place in the selection, or starts again if it has more than those.
    /// It works on the same hardware as the projector.
    void addViews(std::size_t endView, gpu::Projector& projector, const ViewInput& input, const JobControl& control);
    /// Copies voxels out of the volume. Call it after addViews.
    void read(std::size_t firstVoxel, std::span<float> voxels) { backprojector_->read(firstVoxel, voxels); }

    const ViewSelection& views() const { return views_; }
    const BeamLayout& layout() const { return layout_; }
    const AngularCoverage& coverage() const { return redundancy_.coverage(); }
    /// The part of the detector that the voxels need.
    const DetectorRows& rows() const { return rows_; }
    /// The detector's cells that it needs, in all the views.
    std::size_t cells() const { return rows_.detector().cells() * views_.size(); }
    /// Further from the axis, the volume is 0. So it is above and below what every view sees.
    double fieldRadiusMm() const { return layout_.setup.plane.fieldRadiusMm; }
    /// In the views that it has projected itself.
    std::uint64_t starvedCells() const { return starvedCells_; }
    /// What keeps this scan of that object from determining the volume.
    Findings findingsOn(const ScannedObject& object) const;

private:
    ViewSelection views_;
    BeamLayout layout_;
    Redundancy redundancy_;
    DetectorRows rows_;
    BackendOptions machine_;
    std::unique_ptr<gpu::Backprojector> backprojector_;
    bool onDevice_ = false;
    std::size_t added_ = 0;
    std::uint64_t starvedCells_ = 0;
};

/// The slices of a finished reconstruction, which must outlive this. Any projector on the CPU can fill them.
class ReconstructedSlices final : public VolumeSlices {
public:
    ReconstructedSlices(const Scene& scene, const gpu::Volume& volume, VolumeUnit unit, Reconstruction& reconstruction)
        : VolumeSlices(scene, volume, unit, "reconstruction"), reconstruction_(reconstruction) {}

    void fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
              const gpu::StopCheck& stop) const override;

private:
    Reconstruction& reconstruction_;
};

/// Throws an InputError unless the stack has the size of the scene's detector, and these views.
void checkReconstructible(const StackShape& stack, const Detector& detector, const ViewSelection& views);

}  // namespace phantomscope::app
