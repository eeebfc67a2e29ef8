#pragma once

#include <QWidget>

namespace phantomscope::ui {

/// Opens the manual, which is compiled in, at one of its pages.
void showManual(QWidget* window, const QString& page = "window.md");

}  // namespace phantomscope::ui
