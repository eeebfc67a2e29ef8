#pragma once

#include "app/lessons/lesson.h"
#include "ui/document/document.h"

class QWidget;

namespace phantomscope::ui {

/// The editor of one field of the scene, with its slider if it has one. Its object name is "control " and its path.
QWidget* makeLessonControl(Document& document, const app::Control& control);

}  // namespace phantomscope::ui
