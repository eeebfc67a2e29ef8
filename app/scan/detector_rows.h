#pragma once

#include <span>

#include "app/scan/forward_model.h"
#include "app/scene/view_selection.h"
#include "gpu/projector.h"

namespace phantomscope::app {

/// Some adjacent rows of a scene's detector, projected at their own cost. They get the noise that they have in the
/// whole view.
class DetectorRows {
public:
    DetectorRows(const Scanner& scanner, gpu::Exposure exposure, int firstRow, int rows);

    const gpu::Detector& detector() const { return detector_; }
    /// The place of their first cell in the whole view.
    std::size_t firstCell() const { return exposure_.firstCell; }
    /// From the detector's centre up to theirs.
    double riseMm() const { return riseMm_; }
    /// The pose of these rows, as a detector of their own.
    gpu::Pose poseAt(const ScanPosition& position) const;
    /// Fills the images with the model's line integrals, one image for each view.
    void project(const std::shared_ptr<const gpu::Model>& model, std::span<const SelectedView> views,
                 gpu::Projector& projector, gpu::Images& images, const gpu::StopCheck& stop) const;
    /// The cells that no photon reached, in images from `project`.
    std::uint64_t starvedCellsIn(gpu::Images& images) const;

private:
    Scanner scanner_;
    gpu::Detector detector_;
    gpu::Exposure exposure_;
    std::uint64_t deadCells_ = 0;
    double riseMm_;
};

}  // namespace phantomscope::app
