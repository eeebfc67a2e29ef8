#pragma once

#include <QWidget>

#include "ui/check/check_state.h"

namespace phantomscope::ui {

/// What is being compared, the verdict, each cause in plain words, and a button for `undo`.
QWidget* makeDiagnosisPanel(CheckState& state, QAction* undo);

}  // namespace phantomscope::ui
