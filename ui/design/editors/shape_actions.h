#pragma once

#include <QMenu>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// Everything that the menus do to shapes.
class ShapeActions : public QObject {
    Q_OBJECT

public:
    ShapeActions(Editor& editor, QWidget* window);

    QMenu* menu() const { return menu_; }
    /// Cut, copy, paste and the selection, for the Edit menu.
    void addEditActions(QMenu* edit);

    /// Those that also have buttons.
    struct Buttons {
        QAction *add, *repeat, *duplicate, *remove, *up, *down, *isolate, *snap, *modules, *lock, *colour, *editRepeat;
    };
    const Buttons& buttons() const { return buttons_; }

Q_SIGNALS:
    void renameWanted();
    void done(const QString& message);

private:
    using Condition = std::function<bool()>;

    void addMakers();
    void addModules();
    void addGroupActions();
    void addArranging();
    void changeGroup(const QString& undoText, const std::function<void(app::Group&)>& change);
    void addListActions();
    void addToggles();
    /// The action is enabled while `allowed` holds: by default, while something is selected.
    QAction* add(QMenu* menu, QAction* action, const std::function<void()>& act, Condition allowed = {});
    void addShape(app::ShapeType type);
    /// The copies go after the selection's last shape, or at the end, and get names of their own.
    void insertCopies(app::Shapes copies, bool atEnd, const QString& undoText);
    /// Its materials are the scene's, and any that its shapes bring along.
    void pastePhantom(app::Phantom pasted);
    void copy();

    Editor& editor_;
    QWidget* window_;
    QMenu* menu_;
    Buttons buttons_{};
};

}  // namespace phantomscope::ui
