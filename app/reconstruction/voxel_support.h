// The volume that an iterative method solves for. It must hold all that its rays pass through, however little of that
// was asked for.
#pragma once

#include "app/reconstruction/beam_layout.h"
#include "gpu/voxel_projector.h"

namespace phantomscope::app {

struct VoxelSupport {
    /// Its heights count like the layout's. It has no poses yet, and the layout's field.
    gpu::IterativeSetup setup;
    /// The views whose beam meets it, by their place in the selection.
    std::vector<std::size_t> views;
};

/// The wanted voxels are among its own, unless they are much finer than the detector's cells. Throws InputError.
VoxelSupport supportOf(const Orbit& orbit, const BeamLayout& layout, const MethodOptions& options);

}  // namespace phantomscope::app
