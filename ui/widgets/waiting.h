#pragma once

#include <QString>
#include <QWidget>
#include <functional>
#include "app/base/job_control.h"

namespace phantomscope::ui {

/// Runs the event loop until `isDone`. The user's input must be held off by a modal dialog meanwhile.
void runEventsUntil(const std::function<bool()>& isDone);

/// The same under a small modal dialog. False if the user cancels.
bool waitInDialog(QWidget* parent, const QString& text, const std::function<bool()>& isDone);

/// Runs `work` on another thread under such a dialog. False if the user cancels; otherwise it throws as the work does.
bool workInDialog(QWidget* parent, const QString& text, const std::function<void(const gpu::StopCheck&)>& work);

}  // namespace phantomscope::ui
