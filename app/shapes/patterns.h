// Ways to make many shapes from a few. The copies keep their originals' names.
#pragma once

#include <array>

#include "app/scene/scene.h"

namespace phantomscope::app {

/// Copies of the whole group, one after another, x fastest. The first is where the group is.
/// Throws InputError if they would be more than a scene may hold.
Shapes grid(const Shapes& group, const std::array<int, 3>& counts, const Triple& spacingMm);

/// Each copy is `stepMm` on from the last.
Shapes row(const Shapes& group, int count, const Triple& stepMm);

/// Copies at equal steps about a world axis. Their centres turn, and with `turnCopies` so do they.
Shapes ring(const Shapes& group, int count, int axis = 2, bool turnCopies = false);

/// Adds to the densities in equal steps: `first` to the first copy of the group, and `last` to the last.
void rampDensity(Shapes& copies, std::size_t groupSize, double first, double last);

}  // namespace phantomscope::app
