#pragma once

#include <QWidget>

#include "ui/design/editors/shape_actions.h"
#include "ui/document/editor.h"

namespace phantomscope::ui {

/// The fields of the selected shapes, or the reason why there are none.
QWidget* makeShapeProperties(Editor& editor, ShapeActions& actions);

}  // namespace phantomscope::ui
