// Writes the mistakes of a scanner into a scene, so that the scene gives their stack.
#pragma once

#include "app/compare/mistaken_scan.h"

namespace phantomscope::app::diagnosis {

/// Whether a scene can hold this mistake, or needs no change for it. A flip is a flat detector that faces away.
bool fitsInScene(CauseId id, bool isFlat);

/// The scene with their scanner, and with the phantom moved sideways as theirs is. It keeps its kind of trajectory.
Scene sceneWith(const MistakenScan& scan, const Mistakes& mistakes);
/// The same with a pose for each view, which can hold a wobble too.
Scene posedSceneWith(const MistakenScan& scan, const Mistakes& mistakes);

}  // namespace phantomscope::app::diagnosis
