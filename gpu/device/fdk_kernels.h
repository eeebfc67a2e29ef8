// The launches of filtered backprojection. Pointers are to device memory. A launch is checked, and not waited for.
#pragma once

#include "gpu/device/runtime.h"
#include "gpu/math/fdk.h"

namespace phantomscope::gpu::device {

struct FdkArrays {
    AxisPlane plane;
    VolumeOf<float> grid;
    const CellSource* sources;
    const float* taps;
    const FdkView* views;
    const float* weights;  ///< [view][column]
    float* filtered;       ///< [view][row][column]
    float* volume;
    int viewCount;
};

/// The rows count through each view of the batch in turn.
template <class Value>
void launchFilter(const FdkArrays& arrays, const Value* images, const Detector& detector, int firstRow, int endRow,
                  const Stream& stream);

void launchBackprojection(const FdkArrays& arrays, int firstLine, int endLine, const Stream& stream);

}  // namespace phantomscope::gpu::device
