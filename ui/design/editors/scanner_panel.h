#pragma once

#include <QWidget>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// The scanner's fields, and the figures that follow from them.
QWidget* makeScannerPanel(Document& document);

}  // namespace phantomscope::ui
