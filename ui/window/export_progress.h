#pragma once

#include <QProgressBar>
#include <QTimer>
#include <atomic>
#include <thread>

#include "app/scan/backend.h"
#include "ui/window/export_dialog.h"

namespace phantomscope::ui {

/// Runs one export on a thread of its own, so that the live picture never waits for it.
/// While it runs, this widget shows its progress and a button that cancels it.
class ExportProgress : public QWidget {
    Q_OBJECT

public:
    ExportProgress();

    void start(ExportOrder order, app::Backend backend);
    bool isRunning() const { return thread_.joinable(); }

Q_SIGNALS:
    void runningChanged(bool running);
    void finished(const QString& message);

private:
    void run(const ExportOrder& order, app::Backend backend, const std::stop_token& stop);
    void finish(const QString& message, bool failed);

    QProgressBar* bar_;
    QTimer poll_;
    std::atomic<int> done_ = 0;
    std::jthread thread_;  ///< Last, so that it is cancelled and joined first.
};

}  // namespace phantomscope::ui
