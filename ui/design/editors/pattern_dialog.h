// The dialogs that make many shapes from the selection. Each shows its result in the panes while it is open.
#pragma once

#include <QWidget>
#include <cstdint>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// `Again` edits the selected group, which is a repeat.
enum class Pattern : std::uint8_t { Ring, Row, Grid, RandomFill, Again };

/// Something must be selected. If the dialog is accepted, the result is one undo step. Throws InputError.
void runPatternDialog(Pattern pattern, Editor& editor, QWidget* parent);

}  // namespace phantomscope::ui
