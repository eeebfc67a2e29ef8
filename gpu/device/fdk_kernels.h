// The launches of filtered backprojection. Pointers are to device memory. A launch is checked, and not waited for.
#pragma once

#include "gpu/device/runtime.h"
#include "gpu/math/fdk.h"

namespace phantomscope::gpu::device {

struct FilterTaps {
    const float *ramp, *hilbert;  ///< Only a helix has the second.
};

/// The rows count through each view of the batch in turn.
template <class Value>
void launchFilter(const FdkArrays& arrays, const FilterTaps& taps, const Value* images, const Detector& detector,
                  int firstRow, int endRow, const Stream& stream);

/// For the voxels whose z index is in this range, which starts at a multiple of `slicesInRun`.
void launchBackprojection(const FdkArrays& arrays, int firstSlice, int endSlice, const Stream& stream);
inline constexpr int slicesInRun = 8;

void launchScale(const float* from, float* to, std::size_t count, const VoxelScale& unit, const Stream& stream);

}  // namespace phantomscope::gpu::device
