// One slice of a reconstruction beside the truth, as the window and the lessons see it.
#pragma once

#include "app/reconstruction/reconstruction.h"
#include "app/shapes/slice.h"

namespace phantomscope::app {

inline constexpr int reconstructedSliceSide = 256;

/// A square about the origin that holds the phantom, and is not far from the size of the field of view.
SliceGrid reconstructionGridOf(const Scanner& scanner, const gpu::Model& model, const SlicePlane& plane);

/// The slice's pixels as a volume, in the order of `sliceOf`.
gpu::Volume volumeOf(const SliceGrid& grid);

/// The same scan with cells this many times as wide and high, at the same dose, for a preview.
Scene withCoarserCells(Scene scene, int factor);

double rmsDifference(std::span<const float> first, std::span<const float> second);

}  // namespace phantomscope::app
