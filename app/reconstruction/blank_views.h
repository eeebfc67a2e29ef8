// Tells the views that were lost from those that the object has really left.
#pragma once

#include <optional>
#include <span>

#include "app/reconstruction/findings.h"
#include "app/reconstruction/scan_plan.h"

namespace phantomscope::app {

struct ViewContent {
    bool isUniform = false;  ///< All its cells were stored with one value.
    double mean = 0;         ///< The mean of its line integrals.
    /// For an offset detector, the distance on the axis plane from the shadow's centroid to the near side.
    double toNearSideMm = 0;
};

/// `contents` has one entry for each of the reconstruction's views, and the object reaches `radiusMm` from the axis.
std::optional<Shortfall> blankViewsOf(std::span<const ViewContent> contents, double noiseOfMean, double radiusMm,
                                      const ScanPlan& plan);

}  // namespace phantomscope::app
