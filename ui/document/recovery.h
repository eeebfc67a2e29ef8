#pragma once

#include <QLockFile>
#include <QTimer>
#include <memory>

#include "ui/document/document_files.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// Keeps a copy of the scene on disk for as long as it has unsaved edits. Each running window locks its own copy,
/// so one without a lock was left by a crash or a kill.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Editor& editor, DocumentFiles& files);

    /// Asks about each copy that was left behind, newest first, until one is taken.
    void offerLeftovers(QWidget* window);
    /// The user has saved the edits or given them up, and the window is closing.
    void finish();
    bool isUpToDate() const { return !timer_.isActive() && writer_->isIdle(); }

Q_SIGNALS:
    void failed(const QString& message);

private:
    /// Waits for a copy that is being written, and drops one that is waiting.
    void renewWriter();
    void write();
    /// True if the scene was taken.
    bool offer(const QString& stem, QWidget* window);

    Editor& editor_;
    DocumentFiles& files_;
    /// The copy is STEM.json, and the lock is STEM.lock. The path of the scene's file is in STEM.origin, and the scene
    /// that the window last saw there in STEM.base.
    QString stem_;
    std::shared_ptr<const app::Scene> writtenBase_;  ///< Only the writer's thread uses it.
    std::shared_ptr<QLockFile> lock_;
    QTimer timer_;
    std::unique_ptr<LatestJobWorker> writer_;
};

}  // namespace phantomscope::ui
