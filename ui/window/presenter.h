#pragma once

#include "ui/window/pane_focus.h"

#include <QAction>
#include <QMainWindow>
#include <QToolBar>

namespace phantomscope::ui {

/// Shows one or two panes on the full screen, with large text. The menus' keys go on working.
class Presenter : public QObject {
    Q_OBJECT

public:
    /// `offered` gives the panes to choose from. `tools` is hidden meanwhile, and `bottom` gets a button to leave by.
    Presenter(QMainWindow& window, PaneFocus& focus, std::function<QList<QDockWidget*>()> offered, QToolBar& tools,
              QToolBar& bottom);

    QAction* action() const { return start_; }
    /// With none, it shows what the middle of the window holds.
    void present(const QList<QDockWidget*>& panes);
    void leave();

private:
    void askForPanes();
    void showChrome(bool shown);

    QMainWindow& window_;
    PaneFocus& focus_;
    std::function<QList<QDockWidget*>()> offered_;
    QToolBar& tools_;
    QAction* start_;
    QAction* leave_;
    Qt::WindowStates stateBefore_;
};

}  // namespace phantomscope::ui
