#pragma once

#include <QActionGroup>
#include <QStackedWidget>

#include "ui/window/check_panes.h"
#include "ui/window/design_panes.h"

namespace phantomscope::ui {

enum class Workspace : std::uint8_t { Design, Check };

/// Switches the window between its arrangements of docks, and remembers each as the user left it.
class Workspaces : public QObject {
    Q_OBJECT

public:
    Workspaces(QMainWindow& window, DesignPanes& design, CheckPanes& check);

    Workspace current() const { return current_; }
    void show(Workspace workspace);
    /// One checkable action for each.
    QList<QAction*> actions() const { return choices_->actions(); }
    /// Gives the current one its usual arrangement.
    void reset();
    void restoreSettings();
    void saveSettings();

Q_SIGNALS:
    void changed();

private:
    QByteArray& layoutOf(Workspace workspace) { return layouts_.at(static_cast<std::size_t>(workspace)); }
    void applyLayout();
    /// From any field, where the next shortcut would be typed.
    void takeFocus();

    QMainWindow& window_;
    DesignPanes& design_;
    CheckPanes& check_;
    QStackedWidget* centres_ = new QStackedWidget;
    QActionGroup* choices_ = new QActionGroup(this);
    Workspace current_ = Workspace::Design;
    std::array<QByteArray, 2> layouts_;
};

}  // namespace phantomscope::ui
