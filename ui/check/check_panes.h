#pragma once

#include <QDockWidget>
#include <QMainWindow>

#include "ui/check/compare_pane.h"
#include "ui/views/figure_actions.h"

namespace phantomscope::ui {

/// The Check workspace: its centre, its docks and its menu.
class CheckPanes : public QObject {
    Q_OBJECT

public:
    /// `zooms` are the window's actions for the picture in view.
    CheckPanes(QMainWindow& window, CheckState& state, const ViewState& look, FigureActions& figures,
               const QList<QAction*>& zooms);

    ComparePane* centre() const { return pane_; }
    const QList<QDockWidget*>& docks() const { return docks_; }
    QMenu* menu() const { return menu_; }
    /// Checked while the shapes' and the scanner's panels should show too.
    QAction* editAction() const { return edit_; }
    /// Puts its docks in their usual place.
    void arrange();

    /// A file of the stack. It asks for what the file does not say.
    void open(const QString& path);

Q_SIGNALS:
    /// There is something to see in this workspace.
    void wanted();
    void done(const QString& message);

private:
    void addFigures(FigureActions& figures, const ViewState& look, const ErrorByView& errors);
    void settle(const TheirStack& stack, bool ask);

    QMainWindow& window_;
    CheckState& state_;
    QMenu* menu_;
    QAction* edit_;
    ComparePane* pane_ = nullptr;
    QList<QDockWidget*> docks_;
};

}  // namespace phantomscope::ui
