#include "app/scan/detector_rows.h"

#include <cmath>

namespace phantomscope::app {
namespace {

gpu::Pose raised(gpu::Pose pose, double riseMm) {
    pose.detectorCenterMm += riseMm * pose.up;
    return pose;
}

}  // namespace

DetectorRows::DetectorRows(const Scanner& scanner, gpu::Exposure exposure, int firstRow, int rows)
    : scanner_(scanner),
      detector_(detectorOf(scanner)),
      exposure_(std::move(exposure)),
      riseMm_(((detector_.rows - rows) / 2.0 - firstRow) * detector_.cellHeightMm) {
    detector_.rows = rows;
    exposure_.firstCell = firstRow * detector_.columns;
    const bool mayHaveDeadCells = exposure_.photons > 0 && valueOfDeadCells(exposure_);
    for (std::uint32_t cell = 0; mayHaveDeadCells && cell < detector_.cells(); ++cell)
        deadCells_ += gpu::gainOfCell(exposure_, cell) == 0 ? 1 : 0;
}

gpu::Pose DetectorRows::poseAt(const ScanPosition& position) const {
    return raised(poseOf(scanner_, position), riseMm_);
}

std::uint64_t DetectorRows::starvedCellsIn(gpu::Images& images) const {
    if (exposure_.photons == 0) return 0;
    // A count of 0 has become 0.5, so its line integral lies above this one, and that of a count of 1 below it.
    const double darkest = exposure_.law.lineIntegralOfCount(0.75, exposure_.photons);
    return images.statistics({.above = darkest}).count - deadCells_ * images.views();
}

void DetectorRows::project(const std::shared_ptr<const gpu::Model>& model, std::span<const SelectedView> views,
                           gpu::Projector& projector, gpu::Images& images, const gpu::StopCheck& stop) const {
    std::vector<PosedView> posed;
    for (const SelectedView& view : views)
        posed.push_back({raised(truePoseOf(scanner_, view.position), riseMm_), view.position.view});
    simulateViews({model, exposure_, focalSpotOf(scanner_)}, posed, projector, images, stop);
}

}  // namespace phantomscope::app
