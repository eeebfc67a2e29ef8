#pragma once

#include "app/lessons/lesson.h"
#include "ui/document/editor.h"

class QWidget;

namespace phantomscope::ui {

/// The editor of one field of the scene, with its slider if it has one. Its object name is "control " and its path.
QWidget* makeLessonControl(Editor& editor, const app::Control& control);

}  // namespace phantomscope::ui
