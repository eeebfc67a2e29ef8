#pragma once

#include <QWidget>

#include "ui/document/document_files.h"
#include "ui/document/editor.h"

namespace phantomscope::ui {

/// Writes the phantom or the scan in another tool's format, after showing the text and what it leaves out.
/// Returns what was done, or nothing if it was cancelled.
QString askToConvert(const Editor& editor, const DocumentFiles& files, QWidget* parent);

}  // namespace phantomscope::ui
