#include "app/commands/voxel_scan.h"

#include "app/base/errors.h"

namespace phantomscope::app {

gpu::VoxelScan requestedVoxelScan(const Request& request) {
    if (request.backend.precision != gpu::Precision::Single)
        throw InputError("the voxel projector has only single precision");
    const Scanner scanner = sceneBehindStack(request).scanner;
    gpu::VoxelScan scan{volumeOf(scanner, request.grid), detectorOf(scanner)};
    for (const SelectedView& view : selectViews(scanner.trajectory, request.views))
        scan.poses.push_back(poseOf(scanner, view.position));
    return scan;
}

void checkViewsOf(const gpu::VoxelScan& scan, const std::array<int, 3>& extents) {
    if (extents == std::array{static_cast<int>(scan.poses.size()), scan.detector.rows, scan.detector.columns}) return;
    throw InputError("the stack has {} views of {} rows and {} columns, and the scan {} of {} and {}", extents[0],
                     extents[1], extents[2], scan.poses.size(), scan.detector.rows, scan.detector.columns);
}

}  // namespace phantomscope::app
