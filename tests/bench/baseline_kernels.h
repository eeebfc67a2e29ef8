#pragma once

#include "gpu/device/runtime.h"
#include "tests/bench/plain_loop.h"

namespace phantomscope::bench {

/// plainCell in float32, one thread to a cell. Pointers are to device memory.
void launchPlain(const PlainRays<float>* views, int viewCount, const PlainShape<float>* shapes, int shapeCount,
                 const gpu::Detector& detector, float* images, const gpu::device::Stream& stream);

}  // namespace phantomscope::bench
