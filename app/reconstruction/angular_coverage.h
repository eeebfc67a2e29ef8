#pragma once

#include <vector>

#include "app/scene/view_selection.h"

namespace phantomscope::app {

/// Which part of the turn a scan's views cover. They may come in any order, at any spacing, and from several turns.
/// A small gap is bridged by the views beside it, and a large one is a hole. All angles are radians.
class AngularCoverage {
public:
    struct Arc {
        double start, length;

        /// How far past the start an angle lies, from 0 to a turn.
        double placeOf(double angle) const;
    };

    struct View {
        double angle;
        double share;  ///< The angle that it stands for.
    };

    explicit AngularCoverage(const ViewSelection& views);

    const std::vector<View>& views() const { return views_; }
    /// The stretches between the holes. There are none in a full turn.
    const std::vector<Arc>& sweeps() const { return sweeps_; }
    /// Whether all views lie along one line through the axis.
    bool hasOneDirection() const;
    /// The widest wedge of directions in which some lines are measured from neither end, among the lines within
    /// `halfFan` of the central ray. It is 0 if that is no more than the spacing of the views explains.
    double missingWedge(double halfFan) const;

private:
    std::vector<View> views_;
    std::vector<Arc> sweeps_;
    double step_ = 0;  ///< The median gap.
};

}  // namespace phantomscope::app
