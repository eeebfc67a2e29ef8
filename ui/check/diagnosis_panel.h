#pragma once

#include <QWidget>

#include "ui/check/check_state.h"

namespace phantomscope::ui {

/// What is being compared, the verdict, each cause in plain words, and buttons for the two actions.
QWidget* makeDiagnosisPanel(CheckState& state, QAction* undo, QAction* calibrate);

}  // namespace phantomscope::ui
