// What a few views of a stack show of its values and its object.
#pragma once

#include <vector>

#include "app/reconstruction/beam_layout.h"
#include "app/reconstruction/findings.h"
#include "gpu/views/survey_steps.h"
#include "gpu/views/view.h"

namespace phantomscope::app {

/// The detector's cell that is nearest to each measured cell of the axis plane. Through it, a tilted or curved
/// detector is examined like an upright one, in just the rows that the volume needs.
class PlaneCells {
public:
    PlaneCells(const BeamLayout& layout, int detectorColumns, gpu::Workspace& workspace);

    int columns() const { return static_cast<int>(placesMm_.size()); }
    int rows() const { return rows_; }
    double placeMm(int column) const { return placesMm_[column]; }
    /// The view lies on the hardware of the workspace, and so do the places.
    gpu::PlaneView of(const gpu::View& view) const { return {view.data(), cells_.data(), {columns(), rows_}}; }
    const double* loadedPlacesMm() const { return loadedPlacesMm_.data(); }

private:
    int rows_;
    std::vector<double> placesMm_;
    gpu::Array<const std::uint32_t> cells_;
    gpu::Array<const double> loadedPlacesMm_;
};

/// Sums up views column by column. Over a turn, line integrals give a profile that rises smoothly from 0 in the air.
/// Intensities give one that is brightest at the sides, and a padded detector one with a step.
class StackProfile {
public:
    StackProfile(const PlaneCells& plane, std::vector<int> sides);

    void add(const PlaneCells& plane, const gpu::View& view);
    void add(const StackProfile& other);

    /// A value that is well above the noise, and more than a trace beside the object's typical line integral.
    /// `cells` is the number that it is the mean of.
    double leastMatter(int cells) const;
    /// The standard deviation of one cell in the air.
    double noise() const;
    bool isMostlyNegative() const;
    bool isBrightestAtSide() const;
    /// Whether the object runs into a border of empty columns, as in a detector that was padded or collimated.
    bool endsInStep() const;
    /// The same for a border of any width, from single views. They must come from all round, since a flat face that
    /// is seen edge-on ends a shadow in a step too.
    bool endsInStepInManyViews() const;
    /// The result has no shortfalls or notes.
    ScannedObject object(const PlaneCells& plane, const BeamLayout& layout) const;

private:
    /// The profile from one side inward, past any empty border.
    std::vector<double> pastBorder(int side) const;

    std::vector<int> sides_;
    std::vector<double> sums_;    ///< The sum of each column's means.
    std::vector<float> largest_;  ///< The largest magnitude in each column.
    float largestAtBottom_ = 0, largestAtTop_ = 0;
    std::vector<std::vector<double>> means_;  ///< Of each column, for each view.
    std::vector<double> typical_, noise_;     ///< One for each view.
    int rows_;
};

}  // namespace phantomscope::app
