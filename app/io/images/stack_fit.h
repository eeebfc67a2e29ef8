// How a stack and a scene are made to agree in size.
#pragma once

#include "app/base/options.h"
#include "app/io/images/view_source.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// The detector slid to the right and upward along its own surface.
gpu::Pose movedAlong(gpu::Pose pose, double curveRadiusMm, const Pair& moveMm);

/// The scene with the size and spacing that a MetaImage states, and the picture's centre added to the detector's
/// offset, as RTK adds them. Any other stack leaves the scene as it is.
Scene withDetectorOf(const StackShape& stack, Scene scene);

/// Says what `withDetectorOf` takes from the stack. Empty if that is nothing.
std::string detectorNote(const StackShape& stack);

/// The settings that give the scene's detector the stack's columns and rows.
Settings detectorSizeSettings(const StackShape& stack);

/// Throws an InputError with both sizes and the flag that would make them fit. Exchanged rows and columns do fit:
/// that is a mistake for `compare` to name.
void checkFit(const StackShape& stack, const Detector& detector, const ViewSelection& views);

}  // namespace phantomscope::app
