#pragma once

#include <QMenu>

#include "ui/document/document_files.h"
#include "ui/document/file_watch.h"

namespace phantomscope::ui {

/// New, open, presets, recent files and save, and following the file when another program changes it.
/// None of them loses an edit, or anything in a file, without asking.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Editor& editor, DocumentFiles& files, QWidget* window, QMenu* menu);

    /// `source` is "preset:NAME", or any file that the program reads: a scene, another tool's phantom or geometry, a
    /// stack, or a lesson. If it cannot be read, the open scene stays and a message says why.
    void open(const QString& source);
    /// Shows a scene that is already loaded from `source`. An import has none, so that saving never replaces its file.
    /// `imports` are the files that it was read from instead.
    void adopt(app::Scene scene, const QString& source, const DocumentFiles::Paths& imports = {});
    void startAnew();
    void chooseAndOpen();
    static QStringList recentFiles();
    /// Open and Save.
    const QList<QAction*>& buttons() const { return buttons_; }

    /// Offers to save any edits. False if the user would rather stay.
    bool mayDiscard();

Q_SIGNALS:
    void done(const QString& message);
    void stackChosen(const QString& path);
    void lessonChosen(const QString& path);

private:
    void openScene(const QString& source);
    void takeGeometry(const QString& path);
    bool save();
    bool saveAs();
    bool saveTo(const QString& path);
    void followDisk();
    QString startFolder() const;
    void fillRecentMenu();

    Editor& editor_;
    DocumentFiles& files_;
    QWidget* window_;
    QMenu* recent_ = nullptr;
    QList<QAction*> buttons_;
    FileWatch watch_;
    bool changedDuringLesson_ = false;
};

}  // namespace phantomscope::ui
