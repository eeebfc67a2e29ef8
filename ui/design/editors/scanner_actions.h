#pragma once

#include "ui/document/editor.h"

#include <QMenu>

namespace phantomscope::ui {

/// The actions that change the whole scanner at once. Each is one undo step.
class ScannerActions : public QObject {
    Q_OBJECT

public:
    ScannerActions(Editor& editor, QWidget* window);

    QMenu* presets() const { return presets_; }
    /// Circle, helix or list. The one that the scene has is checked.
    QMenu* paths() const { return paths_; }
    QAction* fit() const { return fit_; }

Q_SIGNALS:
    void done(const QString& message);

private:
    void change(const QString& undoText, const std::function<void(app::Scene&)>& edit);

    Editor& editor_;
    QWidget* window_;
    QMenu* presets_;
    QMenu* paths_;
    QAction* fit_;
};

}  // namespace phantomscope::ui
