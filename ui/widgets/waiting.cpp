#include "ui/widgets/waiting.h"

#include "ui/widgets/background_task.h"

#include <QEventLoop>
#include <QProgressDialog>
#include <QTimer>

namespace phantomscope::ui {

void runEventsUntil(const std::function<bool()>& isDone) {
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
        if (isDone()) loop.quit();
    });
    poll.start(5);
    loop.exec();
}

bool waitInDialog(QWidget* parent, const QString& text, const std::function<bool()>& isDone) {
    if (isDone()) return true;
    QProgressDialog dialog(text, QObject::tr("Cancel"), 0, 0, parent);
    dialog.setWindowModality(Qt::ApplicationModal);
    dialog.show();
    runEventsUntil([&] { return dialog.wasCanceled() || isDone(); });
    return !dialog.wasCanceled();
}

bool workInDialog(QWidget* parent, const QString& text, const std::function<void(const gpu::StopCheck&)>& work) {
    BackgroundTask task;
    bool isDone = false;
    QObject::connect(&task, &BackgroundTask::finished, &task, [&] { isDone = true; });
    task.start([&](const app::JobControl& control) { work(control.stop); });
    if (!waitInDialog(parent, text, [&] { return isDone; })) return false;
    task.conclude();
    return true;
}

}  // namespace phantomscope::ui
