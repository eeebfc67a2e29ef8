// The scan of `forward` and `adjoint`, which work on voxels in place of the scene's phantom.
#pragma once

#include "app/commands/command_inputs.h"
#include "gpu/voxel_projector.h"

namespace phantomscope::app {

/// The request's views and its grid. Throws InputError.
gpu::VoxelScan requestedVoxelScan(const Request& request);

/// Throws an InputError unless these are the scan's numbers of views, rows and columns.
void checkViewsOf(const gpu::VoxelScan& scan, const std::array<int, 3>& extents);

}  // namespace phantomscope::app
