// FDK of a circular scan. Views stream through, so it holds the volume and one batch.
#pragma once

#include "app/io/images/view_source.h"
#include "app/reconstruction/findings.h"
#include "app/reconstruction/redundancy.h"
#include "app/scan/backend.h"
#include "app/scan/detector_rows.h"
#include "app/scan/image_stream.h"

namespace phantomscope::app {

/// Gives the line integrals of a whole view, by its place in the selection.
using ViewReader = std::function<std::vector<float>(std::size_t view)>;

class Reconstruction {
public:
    /// It allocates no volume yet. `machine` gives the threads and the card. Throws InputError.
    Reconstruction(const Scene& scene, ViewSelection views, const Voxels& voxels, Filter filter,
                   const BackendOptions& machine = {});

    /// Adds the views up to `endView`, by their place in the selection, or starts again if it has more than those.
    /// They come from `reader`, or if that is empty from the projector's model. It works where the projector does.
    void addViews(std::size_t endView, gpu::Projector& projector, const ViewReader& reader, const JobControl& control);
    /// After addViews.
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

/// Throws an InputError unless the stack has the size of the scene's detector, and these views.
void checkReconstructible(const StackShape& stack, const Detector& detector, const ViewSelection& views);

/// The voxels that a stack from `volumeOf` has, in its order.
Voxels voxelsOf(const Stack& volume, VolumeAxes axes);

}  // namespace phantomscope::app
