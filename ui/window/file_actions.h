#pragma once

#include <QMenu>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// New, open, presets, recent files and save. None of them loses an edit without asking.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Document& document, QWidget* window, QMenu* menu);

    /// `source` is a path or "preset:NAME". If it cannot be read, the open scene stays and a message says why.
    void open(const QString& source);
    /// Shows a scene that is already loaded from `source`.
    void adopt(app::Scene scene, const QString& source);
    /// Offers to save any edits. False if the user would rather stay.
    bool mayDiscard();

Q_SIGNALS:
    void saved(const QString& message);

private:
    void chooseAndOpen();
    bool save();
    bool saveAs();
    bool saveTo(const QString& path);
    QString startFolder() const;
    void fillRecentMenu();

    Document& document_;
    QWidget* window_;
    QMenu* recent_ = nullptr;
};

}  // namespace phantomscope::ui
