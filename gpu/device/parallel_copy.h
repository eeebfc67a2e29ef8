#pragma once

#include "gpu/device/runtime.h"

namespace phantomscope::gpu::device {

/// Copies between any two of host memory and this card's, and returns when it is done. It waits for no stream, and
/// several threads may call it at once. Pageable memory goes through pinned buffers, on every core.
void copyAnywhere(void* to, const void* from, std::size_t bytes, int device);

}  // namespace phantomscope::gpu::device
