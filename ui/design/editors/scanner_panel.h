#pragma once

#include <QWidget>

#include "ui/design/editors/scanner_actions.h"
#include "ui/document/editor.h"

namespace phantomscope::ui {

/// The scanner's fields, and the figures that follow from them.
QWidget* makeScannerPanel(Editor& editor, const ScannerActions& actions);

}  // namespace phantomscope::ui
