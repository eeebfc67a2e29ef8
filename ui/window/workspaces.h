#pragma once

#include <QActionGroup>
#include <QStackedWidget>

#include "ui/check/check_panes.h"
#include "ui/design/design_panes.h"
#include "ui/learn/learn_panes.h"
#include "ui/window/pane_focus.h"

namespace phantomscope::ui {

enum class Workspace : std::uint8_t { Design, Check, Learn };

/// Switches the window between its arrangements of docks, and remembers each as the user left it.
class Workspaces : public QObject {
    Q_OBJECT

public:
    Workspaces(QMainWindow& window, DesignPanes& design, CheckPanes& check, LearnPanes& learn,
               QDockWidget* measurements);

    PaneFocus& focus() const { return *focus_; }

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
    /// Design and Check share theirs.
    QByteArray& centreOf(Workspace workspace) { return centres_.at(static_cast<std::size_t>(workspace)); }
    void keepLayout();
    void applyLayout();
    /// From any field, where the next shortcut would be typed.
    void takeFocus();

    QMainWindow& window_;
    DesignPanes& design_;
    CheckPanes& check_;
    LearnPanes& learn_;
    QDockWidget* measurements_;
    PaneFocus* focus_;
    QStackedWidget* stack_ = new QStackedWidget;
    QActionGroup* choices_ = new QActionGroup(this);
    Workspace current_ = Workspace::Design;
    std::array<QByteArray, 3> layouts_;
    std::array<QByteArray, 3> centres_;
};

}  // namespace phantomscope::ui
