// Whether a scan measures every line that its volume needs.
#pragma once

#include "app/reconstruction/angular_coverage.h"
#include "app/reconstruction/beam_layout.h"
#include "app/reconstruction/findings.h"

namespace phantomscope::app {

/// The scan's own shortfalls for this object, and then the object's. A circle gives its `coverage`, and any other scan
/// the `directions` that it lacks.
Findings findingsOf(const BeamLayout& layout, const AngularCoverage* coverage,
                    const std::optional<Shortfall>& directions, const ScannedObject& object);

/// Which of the detector's sides, -1 for the left and 1 for the right, the object must keep within. In a full turn,
/// the far side of an offset detector makes up for the near one.
std::vector<int> sidesThatMatter(const BeamLayout& layout, const AngularCoverage& coverage);

}  // namespace phantomscope::app
