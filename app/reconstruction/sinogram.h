// One detector row through the whole scan.
#pragma once

#include <optional>
#include <vector>

#include "app/scene/view_selection.h"
#include "gpu/projector.h"

namespace phantomscope::app {

/// Equal slots along an axis of rising angles, each showing the view nearest to it. A circle or helix gets one slot
/// for each view, unless it has very many.
struct SinogramAxis {
    double firstDeg = 0;  ///< The outer edges of the slots.
    double endDeg = 0;
    ViewSelection slots;

    const SelectedView& viewAt(double angleDeg) const;
};

SinogramAxis sinogramAxisOf(const Trajectory& trajectory);

/// The model's line integrals, as a picture: a column for each slot, and a row for each of the detector's
/// columns, the last at the top.
std::vector<float> sinogramOf(const std::shared_ptr<const gpu::Model>& model, const Scanner& scanner,
                              const gpu::Exposure& exposure, const SinogramAxis& axis, int row,
                              gpu::Projector& projector, const gpu::StopCheck& stop);

}  // namespace phantomscope::app
