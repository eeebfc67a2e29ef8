#pragma once

#include <QProgressBar>

#include "app/scan/backend.h"
#include "ui/widgets/background_task.h"
#include "ui/window/export_dialog.h"

namespace phantomscope::ui {

/// Runs one export on a thread of its own, so that the live picture never waits for it.
/// While it runs, this widget shows its progress and a button that cancels it.
class ExportProgress : public QWidget {
    Q_OBJECT

public:
    ExportProgress();

    void start(ExportOrder order, app::Backend backend);
    bool isRunning() const { return task_.isRunning(); }

Q_SIGNALS:
    void runningChanged(bool running);
    void finished(const QString& message);

private:
    void finish();

    QProgressBar* bar_;
    ExportOrder order_;  ///< While the export runs, only its thread uses this.
    BackgroundTask task_;
};

}  // namespace phantomscope::ui
