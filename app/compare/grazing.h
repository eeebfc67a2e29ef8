// The one excuse for a cell outside the tolerance: a sub-ray that grazes a surface, so that rounding decides its chord.
#pragma once

#include <vector>

#include "app/scene/scene.h"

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

private:
    const gpu::Model& model_;
    gpu::Pose pose_;
    gpu::Detector detector_;
    std::vector<gpu::CellBox> boxes_;  ///< The cells that each solid may shade.
    double roundingMm_;
};

}  // namespace phantomscope::app::diagnosis
