#pragma once

#include "app/commands/command_inputs.h"

namespace phantomscope::app {

struct RequestedVolume {
    VoxelizedPhantom slices;
    std::vector<std::string> missedShapes;  ///< The names of those that no sample falls in. A note has the first few.
};

/// `voxelize`. Throws InputError for a grid that would show nothing of the phantom's form, with flags that would.
RequestedVolume requestedVolume(const Request& request, VolumeAxes axes);

}  // namespace phantomscope::app
