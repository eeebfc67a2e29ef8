#include "ui/window/file_actions.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QSettings>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/commands/scene_input.h"
#include "app/io/scene/presets.h"
#include "app/io/scene/scene_file.h"
#include "app/lessons/lesson_file.h"
#include "ui/check/their_stack.h"
#include "ui/design/exchange/geometry_dialog.h"
#include "ui/design/exchange/import_dialog.h"
#include "ui/document/safe_save.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr qsizetype recentCount = 8;

void remember(const QString& path) {
    QStringList paths = FileActions::recentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue(recentKey, paths.mid(0, recentCount));
}

QString sceneFilter() {
    return FileActions::tr("Phantomscope scenes (*.json);;All files (*)");
}

}  // namespace

FileActions::FileActions(Editor& editor, DocumentFiles& files, QWidget* window, QMenu* menu)
    : QObject(window), editor_(editor), files_(files), window_(window) {
    menu->addAction(tr("&New"), QKeySequence::New, this, &FileActions::startAnew);
    buttons_ << menu->addAction(themedIcon("open"), tr("&Open or Import…"), QKeySequence::Open, this,
                                &FileActions::chooseAndOpen);
    recent_ = menu->addMenu(tr("Open &Recent"));
    connect(recent_, &QMenu::aboutToShow, this, &FileActions::fillRecentMenu);
    QMenu* presets = menu->addMenu(tr("Open &Preset"));
    presets->setToolTipsVisible(true);
    for (const app::Preset& preset : app::presets()) {
        const QString source = toQt(app::presetPrefix) + toQt(preset.name);
        presets->addAction(toQt(preset.title()), this, [this, source] { open(source); })
            ->setToolTip(toQt(preset.description()));
    }
    menu->addSeparator();
    buttons_ << menu->addAction(themedIcon("save"), tr("&Save"), QKeySequence::Save, this, &FileActions::save);
    menu->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &FileActions::saveAs);

    connect(&editor.ownDocument(), &Document::fileStateChanged, this, [this] {
        const bool hasFile = !editor_.ownDocument().path().isEmpty();
        watch_.watch(hasFile ? QStringList{editor_.ownDocument().path()} : QStringList());
    });
    connect(&watch_, &FileWatch::changed, this, &FileActions::followDisk);
    connect(&editor, &Editor::documentSwitched, this, [this] {
        if (!editor_.showsLesson() && std::exchange(changedDuringLesson_, false)) watch_.remindLater();
    });
}

QStringList FileActions::recentFiles() {
    return QSettings().value(recentKey).toStringList();
}

void FileActions::startAnew() {
    if (mayDiscard()) adopt({.phantom = {.overlap = app::Overlap::Replace}}, {});
}

void FileActions::open(const QString& source) {
    TextField::commitFocused();
    if (app::isStackName(source.toStdString())) {
        Q_EMIT stackChosen(source);
        return;
    }
    if (app::isLessonFile(source.toStdString())) {
        files_.addImports({source.toStdString()});
        Q_EMIT lessonChosen(source);
        return;
    }
    try {
        const app::FileKind kind = app::kindOfFile(source.toStdString());
        if (kind == app::FileKind::Geometry) {
            takeGeometry(source);
        } else if (kind == app::FileKind::Scene || kind == app::FileKind::Unknown) {
            openScene(source);
        } else if (auto imported = askToImportFile(source, kind, editor_.scene(), window_); imported && mayDiscard()) {
            adopt(std::move(imported->scene), {}, imported->files);
            remember(QFileInfo(source).absoluteFilePath());
        }
    } catch (const std::exception& error) {
        showMessage(window_, QMessageBox::Warning, tr("The file was not opened."), sentenceOf(error));
    }
}

void FileActions::openScene(const QString& source) {
    // Read before asking, so that nobody gives up edits for a file that will not open.
    const auto readFile = [&] { return app::openScene({.scene = source.toStdString()}); };
    app::ImportedScene read = computeWhileDrawing(readFile);
    const bool asked = editor_.ownDocument().isModified();
    if (!mayDiscard()) return;
    // The answer may have been to save over this very file.
    if (asked) read = computeWhileDrawing(readFile);
    adopt(std::move(read.scene), read.kind == app::FileKind::Scene ? source : QString(), read.files);
}

void FileActions::takeGeometry(const QString& path) {
    std::optional<app::Scanner> scanner = askToImportGeometry(path, editor_.scene().scanner, window_);
    if (!scanner) return;
    app::Scene scene = editor_.scene();
    scene.scanner = std::move(*scanner);
    editor_.document().replaceScene(std::move(scene), tr("Import Geometry"));
    files_.addImports({path.toStdString()});
}

void FileActions::adopt(app::Scene scene, const QString& source, const DocumentFiles::Paths& imports) {
    const bool isFile = !source.isEmpty() && !source.startsWith(toQt(app::presetPrefix));
    const QString path = isFile ? QFileInfo(source).absoluteFilePath() : QString();
    editor_.open(std::move(scene), path);
    files_.forgetImports();
    if (!isFile) {
        files_.addImports(imports);
        return;
    }
    files_.setOnDisk(editor_.scene());
    remember(path);
}

bool FileActions::mayDiscard() {
    TextField::commitFocused();
    if (!editor_.ownDocument().isModified()) return true;
    editor_.closeLessonScene();
    const auto answer = showMessage(window_, QMessageBox::Question,
                                    tr("Save the changes to “%1”?").arg(editor_.document().title().left(80)),
                                    tr("They will be lost otherwise."),
                                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileActions::chooseAndOpen() {
    // Other tools' files have any ending, or none.
    const QString filters =
        tr("All files (*);;Phantomscope scenes (*.json);;FORBILD, TomoPhantom, XCIST and tables (*.pha "
           "*.ppm *.dat *.txt *.csv *.m);;"
           "Geometry from RTK or ASTRA, or angles (*.xml *.txt *.csv);;Projections (%1)")
            .arg(stackPatterns);
    const QString path = QFileDialog::getOpenFileName(window_, tr("Open a Scene, a Phantom, a Geometry or a Stack"),
                                                      startFolder(), filters);
    if (!path.isEmpty()) open(path);
}

bool FileActions::save() {
    TextField::commitFocused();
    return editor_.ownDocument().path().isEmpty() || editor_.showsLesson() ? saveAs()
                                                                           : saveTo(editor_.ownDocument().path());
}

bool FileActions::saveAs() {
    TextField::commitFocused();
    QFileDialog dialog(window_, editor_.showsLesson() ? tr("Save a Copy of the Lesson's Scene") : tr("Save Scene"),
                       startFolder(), sceneFilter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);  // Saving asks, about the file as it is then.
    dialog.setDefaultSuffix("json");
    dialog.selectFile(editor_.ownDocument().path().isEmpty() || editor_.showsLesson()
                          ? editor_.document().fileStem() + ".json"
                          : editor_.ownDocument().path());
    return dialog.exec() == QDialog::Accepted && saveTo(dialog.selectedFiles().constFirst());
}

bool FileActions::saveTo(const QString& path) {
    try {
        const bool isOwn =
            !editor_.ownDocument().path().isEmpty() && QFileInfo(path) == QFileInfo(editor_.ownDocument().path());
        if (isOwn && editor_.showsLesson())
            throw app::InputError("that file holds your own scene; give the lesson's another name");
        if (!isOwn && !path.endsWith(".json", Qt::CaseInsensitive)) {
            throw app::InputError(
                "a scene is saved as JSON; end the name in .json, or use Export for Another Tool for another format");
        }
        app::checkSparesInputs({path.toStdString()}, files_.otherInputs());
        const SaveOutcome outcome = saveAfterAsking(editor_.scene(), {path, isOwn, files_.onDisk().get()}, window_);
        if (outcome != SaveOutcome::Saved) return outcome == SaveOutcome::WantsAnotherName && saveAs();
    } catch (const std::exception& error) {
        showMessage(window_, QMessageBox::Warning, tr("The scene was not saved. Your edits are still here."),
                    sentenceOf(error));
        return false;
    }
    if (!editor_.showsLesson()) {
        editor_.ownDocument().markSaved(path);
        files_.setOnDisk(editor_.scene());
    }
    remember(path);
    Q_EMIT done(tr("Saved %1").arg(path));
    return true;
}

void FileActions::followDisk() {
    changedDuringLesson_ = editor_.showsLesson();
    if (changedDuringLesson_) return;
    // A reload waits for the end of a drag, a menu, a question, or another reading or saving.
    if (editor_.document().hasDraft() || isWaiting() || QApplication::mouseButtons() != Qt::NoButton ||
        QApplication::activeModalWidget() != nullptr || QApplication::activePopupWidget() != nullptr) {
        watch_.remindLater();
        return;
    }
    TextField::commitFocused();
    const QString name = editor_.document().title().left(80);
    const bool edited = editor_.ownDocument().isModified() && !files_.isOnDisk(editor_.scene());
    app::Scene scene;
    try {
        const std::string path = editor_.ownDocument().path().toStdString();
        scene = computeWhileDrawing([&] { return app::sceneFromText(app::readText(path)); });
    } catch (const app::InputError& error) {
        // This window now has the only good copy, so it counts as unsaved.
        editor_.ownDocument().history().resetClean();
        Q_EMIT done(tr("The file changed on disk and was not reloaded. %1").arg(sentenceOf(error)));
        return;
    }
    if (edited && files_.isOnDisk(scene)) return;
    if (edited && scene != editor_.scene() &&
        showMessage(window_, QMessageBox::Question, tr("“%1” has changed on disk. Reload it?").arg(name),
                    tr("You have unsaved edits. After a reload, Undo brings them back. If you keep yours, Save will "
                       "replace that change."),
                    QMessageBox::Yes | QMessageBox::No, QMessageBox::No,
                    {{QMessageBox::Yes, tr("&Reload")}, {QMessageBox::No, tr("&Keep Mine")}}) != QMessageBox::Yes) {
        files_.setOnDisk(std::move(scene));
        editor_.ownDocument().history().resetClean();
        return;
    }
    if (scene != editor_.scene()) Q_EMIT done(tr("Reloaded %1, which changed on disk").arg(name));
    files_.setOnDisk(scene);
    editor_.document().replaceScene(std::move(scene), tr("Reload"));
    editor_.ownDocument().history().setClean();
}

QString FileActions::startFolder() const {
    const QString near = editor_.ownDocument().path().isEmpty() ? recentFiles().value(0) : editor_.ownDocument().path();
    return near.isEmpty() ? QDir::currentPath() : QFileInfo(near).absolutePath();
}

void FileActions::fillRecentMenu() {
    recent_->clear();
    for (const QString& path : recentFiles()) {
        // A lone & would become a mnemonic.
        recent_->addAction(QString(path).replace('&', "&&"), this, [this, path] { open(path); });
    }
    if (recent_->isEmpty()) {
        recent_->addAction(tr("No recent files"))->setEnabled(false);
        return;
    }
    recent_->addSeparator();
    recent_->addAction(tr("&Clear the List"), this, [] { QSettings().remove(recentKey); });
}

}  // namespace phantomscope::ui
