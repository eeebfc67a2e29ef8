#pragma once

#include <QMenu>

namespace phantomscope::ui {

/// The mouse and keys, the doctor, and About.
QMenu* makeHelpMenu(QWidget* window);

}  // namespace phantomscope::ui
