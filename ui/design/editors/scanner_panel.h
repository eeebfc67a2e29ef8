#pragma once

#include <QWidget>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// The scanner's fields, and the figures that follow from them.
QWidget* makeScannerPanel(Editor& editor);

}  // namespace phantomscope::ui
