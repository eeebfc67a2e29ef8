// Ways to make many shapes from a few. The copies keep their originals' names.
#pragma once

#include <array>

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Each copy is `stepMm` on from the last.
Shapes row(const Shapes& group, int count, const Triple& stepMm);

/// Copies at equal steps about a world axis. Their centres turn, and with `turnCopies` so do they.
Shapes ring(const Shapes& group, int count, int axis = 2, bool turnCopies = false);

}  // namespace phantomscope::app
