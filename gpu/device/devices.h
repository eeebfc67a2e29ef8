#pragma once

#include <string>

namespace phantomscope::gpu::device {

/// Returns the card's name once a kernel of this build has really run on it. Throws NoGpu or GpuError, with advice.
std::string proveUsable(int device);

}  // namespace phantomscope::gpu::device
