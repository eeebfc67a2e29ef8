// The heights at which a scan that is no circle sees its volume from every side.
#pragma once

#include "app/reconstruction/beam_layout.h"

namespace phantomscope::app {

struct CoveredHeights {
    /// Counted like the layout's. If the scan is incomplete, they span all that the beam reaches.
    double lowestMm, highestMm;
    bool isComplete;  ///< There are such heights, with no gap between them.
};

/// Where every line of a slice, within the grid's reach of the axis, has a ray of the helix over it.
CoveredHeights heightsOfHelix(const BeamLayout& layout);

/// Where the rays through the middle of the grid span half a turn, in the plane that they lie nearest to.
CoveredHeights heightsOfRays(const Orbit& orbit, const BeamLayout& layout);

}  // namespace phantomscope::app
