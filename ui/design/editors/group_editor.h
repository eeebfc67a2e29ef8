#pragma once

#include "ui/design/editors/shape_actions.h"

namespace phantomscope::ui {

/// The name, the colour, the lock and the place of the selected group. It shows only while a group is selected.
QWidget* makeGroupEditor(Editor& editor, ShapeActions& actions);

}  // namespace phantomscope::ui
