#pragma once

#include "ui/views/figure.h"
#include "ui/window/window_state.h"

namespace phantomscope::ui {

/// Asks for a pane and a sweep, and records them. Returns what was done, or nothing if it was cancelled.
/// `isSettled` says whether every pane has its exact picture.
QString askForAnimation(WindowState& state, std::vector<Figure> figures, std::function<bool()> isSettled,
                        QWidget* parent);

}  // namespace phantomscope::ui
