// Finds the likeliest mistakes that explain a few views.
#pragma once

#include "app/compare/fit_level.h"
#include "app/compare/residual.h"

namespace phantomscope::app::diagnosis {

struct Explanation {
    Mistakes mistakes;
    ParameterValues uncertainties;  ///< One standard deviation of each size that was fitted.
    /// The largest start, shift, roll and size that could be wrong without being named. 0 where none was worked out.
    ParameterValues unseen;
    std::vector<Mistakes> alike;  ///< Others that fit the views as well.
    Verdict verdict = Verdict::Unexplained;
    /// Smooth surfaces in other places account for what is left, so it is no work of voxels, whatever it looks like.
    bool hasOtherSurfaces = false;
    std::vector<CauseId> doubtedAmongVoxels;  ///< Beside noise, the mistakes that voxels could imitate unseen.
    bool mayBeMirrored = false;               ///< The views would be much the same with one more flip or mirror.
};

/// `probes` are as they were read, with the most telling first. `bound` is the tolerance in our units. Any wobble is
/// given for the probes alone. `hasSteps` says that the whole stack has shown the steps of voxels.
Explanation search(MistakenScan& scan, const Probes& probes, double bound, bool hasSteps = false);

}  // namespace phantomscope::app::diagnosis
