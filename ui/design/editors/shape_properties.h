#pragma once

#include <QWidget>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// The fields of the selected shapes, or the reason why there are none.
QWidget* makeShapeProperties(Editor& editor);

}  // namespace phantomscope::ui
