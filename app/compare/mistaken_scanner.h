// Where the source and the detector stand in a projector that makes some mistakes.
#pragma once

#include "app/compare/mistakes.h"
#include "app/scene/view_selection.h"

namespace phantomscope::app::diagnosis {

class MistakenScanner {
public:
    /// The scanner must outlive it.
    explicit MistakenScanner(const Scanner& scanner);

    const Scanner& ours() const { return scanner_; }
    bool hasPoses() const { return !scanner_.trajectory.poses.empty(); }
    bool hasOneRow() const { return scanner_.detector.rows == 1; }
    const ScanPosition& first() const { return first_; }

    /// Their beam, distances and detector, without a trajectory. The detector is not yet shifted or scaled.
    Scanner gantryOf(const Mistakes& mistakes) const;
    /// Their step between views over ours.
    double angleFactorOf(const Mistakes& mistakes) const;
    /// Their table's feed in one of our turns.
    double feedMmOf(const Mistakes& mistakes) const;
    /// How many times the magnification of a point on the axis is ours.
    double zoomOf(const Mistakes& mistakes) const;
    /// Their source's distance over ours, each in sizes of its own phantom. It sets the perspective.
    double sourceDistanceRatioOf(const Mistakes& mistakes) const;
    /// The turns by which the table has advanced at that view.
    double turnsAt(const ScanPosition& position) const;
    ScanPosition positionOf(const Mistakes& mistakes, const ScanPosition& ourPosition) const;
    /// `grid` is the detector's own. The pose is relative to their phantom, so it holds the phantom's shift too.
    gpu::Pose poseOf(const Mistakes& mistakes, const gpu::Detector& grid, const SelectedView& view) const;

private:
    double stepFactor(const Mistakes& mistakes, bool ofTable) const;

    const Scanner& scanner_;
    Scanner gantry_;  ///< The scanner without its trajectory, which may be long to copy.
    ScanPosition first_;
};

/// The factor from our angles to theirs, where they mixed up degrees and radians.
double angleUnitOf(const Mistakes& mistakes);
/// The size of their cells over ours.
double cellScaleOf(const Mistakes& mistakes);
/// The size of their phantom over ours.
double phantomScaleOf(const Mistakes& mistakes);
double sourceToDetectorMm(const Scanner& scanner);
/// Of a point on the axis.
double magnificationOf(const Scanner& scanner);

}  // namespace phantomscope::app::diagnosis
