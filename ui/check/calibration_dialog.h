#pragma once

#include "ui/check/check_state.h"

namespace phantomscope::ui {

/// Fits the scanner to the open stack and shows the result. Accepting it changes the scene, as one edit that can be
/// undone. Returns whether it did.
bool askToCalibrate(CheckState& state, QWidget* parent);

}  // namespace phantomscope::ui
