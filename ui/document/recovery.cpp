#include "ui/document/recovery.h"

#include <QDir>
#include <QLocale>
#include <QPushButton>
#include <QStandardPaths>
#include <QUuid>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/import.h"
#include "app/io/scene/scene_file.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr int delayMs = 400;

QDir folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/phantomscope/unsaved";
}

std::shared_ptr<QLockFile> lockOf(const QString& stem) {
    auto lock = std::make_shared<QLockFile>(stem + ".lock");
    lock->setStaleLockTime(0);  // Only its owner's death frees it.
    return lock;
}

void removeCopy(const QString& stem) {
    for (const char* ending : {".json", ".origin", ".base"}) QFile::remove(stem + ending);
}

}  // namespace

Recovery::Recovery(Editor& editor, DocumentFiles& files)
    : editor_(editor),
      files_(files),
      stem_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      lock_(lockOf(stem_)) {
    timer_.setSingleShot(true);
    timer_.setInterval(delayMs);
    // Not restarted, so that steady editing cannot put the copy off.
    const auto schedule = [this] {
        if (!timer_.isActive()) timer_.start();
    };
    connect(&editor.ownDocument().history(), &QUndoStack::indexChanged, this, schedule);
    connect(&editor.ownDocument().history(), &QUndoStack::cleanChanged, this, schedule);
    connect(&timer_, &QTimer::timeout, this, &Recovery::write);
    renewWriter();
}

void Recovery::renewWriter() {
    writer_ = std::make_unique<LatestJobWorker>();
    connect(writer_.get(), &LatestJobWorker::failed, this, [this](const QString& message) {
        Q_EMIT failed(tr("No copy could be kept against a crash. %1").arg(message));
    });
}

void Recovery::write() {
    if (editor_.document().hasDraft()) {
        timer_.start();
        return;
    }
    if (!editor_.ownDocument().isModified()) {
        writer_->submit([stem = stem_](const gpu::StopCheck& /*stop*/) {
            removeCopy(stem);
            return LatestJobWorker::Delivery();
        });
        return;
    }
    const bool locked = lock_->isLocked() || (folder().mkpath(".") && lock_->tryLock());
    writer_->submit([this, locked, stem = stem_, scene = editor_.ownDocument().scene(), base = files_.onDisk(),
                     origin = editor_.ownDocument().path().toStdString()](const gpu::StopCheck& /*stop*/) {
        if (!locked) throw app::MachineError("cannot write in {:?}", folder().path().toStdString());
        app::AtomicFile note((stem + ".origin").toStdString());
        note.write(origin);
        note.commit();
        // A base that is missing only makes Save ask, but one that is newer than the copy would keep it from asking.
        if (base != writtenBase_) QFile::remove(stem + ".base");
        app::saveScene(scene, (stem + ".json").toStdString());
        if (base && !QFile::exists(stem + ".base")) app::saveScene(*base, (stem + ".base").toStdString());
        writtenBase_ = base;
        return LatestJobWorker::Delivery();
    });
}

void Recovery::finish() {
    timer_.stop();
    renewWriter();
    removeCopy(stem_);
}

void Recovery::offerLeftovers(QWidget* window) {
    // Taking a dead window's lock, and letting go, removes it.
    for (const QFileInfo& lock : folder().entryInfoList({"*.lock"}, QDir::Files))
        lockOf(lock.filePath().chopped(5))->tryLock();
    for (const QFileInfo& copy : folder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        const QString stem = copy.filePath().chopped(5);
        const std::shared_ptr<QLockFile> lock = lockOf(stem);
        if (stem == stem_ || !lock->tryLock() || !offer(stem, window)) continue;
        // The copy stays, as this window's own, until the scene is saved.
        finish();
        stem_ = stem;
        lock_ = lock;
        return;
    }
}

bool Recovery::offer(const QString& stem, QWidget* window) {
    app::Scene scene;
    try {
        scene = computeWhileDrawing([&] { return app::loadScene((stem + ".json").toStdString()); });
    } catch (const app::InputError& error) {
        if (showMessage(window, QMessageBox::Warning, tr("An unsaved scene cannot be recovered. Discard it?"),
                        sentenceOf(error), QMessageBox::Discard | QMessageBox::Ignore) == QMessageBox::Discard) {
            removeCopy(stem);
        }
        return false;
    }
    QFile note(stem + ".origin");
    const QString origin = note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString();
    const QString name = origin.isEmpty() ? toQt(scene.phantom.name).left(80) : QFileInfo(origin).fileName();
    const QString when = QLocale().toString(QFileInfo(stem + ".json").lastModified(), QLocale::ShortFormat);
    const auto answer = showMessage(window, QMessageBox::Question, tr("Recover the unsaved changes to “%1”?").arg(name),
                                    tr("Phantomscope ended before they were saved. The last edit was at %1.").arg(when),
                                    QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Open,
                                    {{QMessageBox::Open, tr("&Recover")}, {QMessageBox::Cancel, tr("Ask &Next Time")}});
    if (answer == QMessageBox::Discard) removeCopy(stem);
    if (answer != QMessageBox::Open) return false;
    editor_.open(std::move(scene), origin);
    files_.forgetImports();
    try {
        files_.setOnDisk(app::sceneFromText(app::readText((stem + ".base").toStdString())));
    } catch (const app::InputError&) {
        // Without it, Save asks before it replaces the file.
    }
    editor_.ownDocument().history().resetClean();
    return true;
}

}  // namespace phantomscope::ui
