#pragma once

#include <QMenu>

namespace phantomscope::ui {

/// The manual, the mouse and keys, the doctor, and About.
QMenu* makeHelpMenu(QWidget* window);

}  // namespace phantomscope::ui
