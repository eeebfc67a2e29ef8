// The one excuse for a cell outside the tolerance: a sub-ray that grazes a surface, so that rounding decides its chord.
#pragma once

#include <vector>

#include "app/scene/scene.h"

namespace phantomscope::gpu::reference {
class PackedEnergies;
}

namespace phantomscope::app::diagnosis {

struct ValueRange {
    double least = 0;
    double most = 0;
};

/// Finds the values that a right projector may give a cell of one view. Each sub-ray is traced in float64, and again
/// after being moved sideways by as much as float32 may misplace it. tests/app/cli/test_verdict.py tests both sides of
/// that limit.
class GrazingRays {
public:
    /// The model must outlive it.
    GrazingRays(const gpu::Model& model, const gpu::Pose& pose, const gpu::Detector& detector);

    ValueRange rangeOf(int column, int row) const;
    /// Goes `share` of the way from one range to the other, as the model's cells take their mean.
    ValueRange blend(const ValueRange& one, const ValueRange& other, double share) const;

private:
    const gpu::Model& model_;
    gpu::Pose pose_;
    gpu::Detector detector_;
    std::vector<gpu::CellBox> boxes_;  ///< The cells that each solid may shade.
    double roundingMm_;
    std::shared_ptr<const gpu::reference::PackedEnergies> energies_;  ///< Null without a spectrum.
};

}  // namespace phantomscope::app::diagnosis
