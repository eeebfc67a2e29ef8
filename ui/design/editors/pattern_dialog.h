// The dialogs that make many shapes from the selection. Each shows its result in the panes while it is open.
#pragma once

#include <QWidget>
#include <cstdint>

#include "ui/document/editor.h"

namespace phantomscope::ui {

enum class Pattern : std::uint8_t { Ring, Row, Grid, RandomFill };

/// Something must be selected. If the dialog is accepted, the result is one undo step.
void runPatternDialog(Pattern pattern, Editor& editor, QWidget* parent);

}  // namespace phantomscope::ui
