#pragma once

#include "app/scene/scene.h"

namespace phantomscope::app {

/// The scene's scanner, changed so that every view sees the phantom's whole width. The cells grow or shrink, and the
/// source and the detector move clear of the phantom. A helix is made to travel its height, and an area detector on a
/// circle gets the rows for it. Throws InputError.
Scanner fittedScanner(const Scene& scene);

enum class ScanPath : std::uint8_t { Circle, Helix, List };

ScanPath pathOf(const Trajectory& trajectory);
/// The scene's trajectory as another kind: one turn, a helix of pitch 1 along the phantom, or the present views.
Trajectory trajectoryAs(ScanPath path, const Scene& scene);

}  // namespace phantomscope::app
