// How much each ray counts, so that every line through the phantom counts once however often it is measured.
#pragma once

#include <vector>

#include "app/reconstruction/angular_coverage.h"
#include "app/reconstruction/beam_layout.h"

namespace phantomscope::app {

/// One sweep gets Parker's weights (1982), and several get those of Noo and others (2002).
class Redundancy {
public:
    Redundancy(const ViewSelection& views, const BeamLayout& layout);

    const AngularCoverage& coverage() const { return coverage_; }
    /// The weight of each column in the views from `first` on, by their place in the selection.
    std::vector<float> weightsOf(std::size_t first, std::size_t count) const;
    /// For a helix, whose weights come later: 1 on the detector and 0 beside it, for so many views.
    std::vector<float> measuredColumns(std::size_t count) const;

private:
    struct Column {
        double fan;  ///< In radians from the central ray, against the turn.
        /// The share of a line that this column gets, and not its mirror image. It is negative off the detector.
        double claim;
    };

    /// The share of a line that a view gets, and not the view that measures it from the other end.
    double claimOfView(double angle, double fan) const;

    AngularCoverage coverage_;
    std::vector<Column> columns_;
};

}  // namespace phantomscope::app
