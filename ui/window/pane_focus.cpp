#include "ui/window/pane_focus.h"

#include "ui/widgets/dock.h"
#include "ui/widgets/widget_factory.h"

#include <QApplication>
#include <QMouseEvent>
#include <QTabBar>

namespace phantomscope::ui {

PaneFocus::PaneFocus(QMainWindow& window, QMainWindow& centre)
    : QObject(&window),
      window_(window),
      centre_(centre),
      action_(makeAction(this, tr("&Maximise the Pane"), {Qt::Key_F11}, "enlarge")) {
    action_->setCheckable(true);
    action_->setIconVisibleInMenu(false);
    action_->setToolTip(tr("Maximise the pane last used. So does a double click on its title"));
    connect(action_, &QAction::triggered, this, [this] { toggle(currentDock()); });
    qApp->installEventFilter(this);
}

void PaneFocus::follow(const QList<QDockWidget*>& docks) {
    docks_ = docks;
    for (QDockWidget* dock : docks)
        connect(
            qobject_cast<Dock*>(dock), &Dock::maximiseWanted, this, [this, dock] { toggle(dock); },
            Qt::QueuedConnection);
}

QDockWidget* PaneFocus::currentDock() const {
    for (const QWidget* widget : {QApplication::widgetAt(QCursor::pos()), lastClicked_.data(), window_.focusWidget()}) {
        if (widget == nullptr || !widget->isVisible()) continue;
        for (QDockWidget* dock : docks_) {
            if (dock->isAncestorOf(widget) && !dock->isFloating()) return dock;
        }
        if (window_.centralWidget()->isAncestorOf(widget)) break;
    }
    return nullptr;
}

void PaneFocus::toggle(QDockWidget* dock) {
    isOn() ? restore() : showOnly(dock != nullptr ? QList{dock} : QList<QDockWidget*>());
}

void PaneFocus::showOnly(const QList<QDockWidget*>& shown) {
    restore();
    layout_ = window_.saveState();
    centreLayout_ = centre_.saveState();
    const auto isInCentre = [this](const QDockWidget* dock) { return dock->parentWidget() == &centre_; };
    for (QDockWidget* dock : docks_) {
        if (!dock->isFloating() && !shown.contains(dock) && !(shown.empty() && isInCentre(dock))) dock->hide();
    }
    window_.centralWidget()->setVisible(shown.empty() || std::ranges::any_of(shown, isInCentre));
    for (QDockWidget* dock : shown) {
        dock->show();
        dock->raise();
    }
    action_->setChecked(true);
}

void PaneFocus::shareWidth(const QList<QDockWidget*>& shown, int width) {
    if (shown.size() < 2) return;
    for (QMainWindow* host : {&centre_, &window_}) {
        QList<QDockWidget*> own;
        std::ranges::copy_if(shown, std::back_inserter(own),
                             [host](const QDockWidget* dock) { return dock->parentWidget() == host; });
        if (own.empty()) continue;
        const Qt::DockWidgetArea area = host->dockWidgetArea(own.front());
        for (QDockWidget* dock : own) {
            host->addDockWidget(area, dock, Qt::Horizontal);
            dock->show();
        }
        host->resizeDocks(own, QList<int>(own.size(), width / static_cast<int>(shown.size())), Qt::Horizontal);
    }
}

void PaneFocus::restore() {
    action_->setChecked(false);
    if (!isOn()) return;
    window_.centralWidget()->show();
    centre_.restoreState(centreLayout_);
    window_.restoreState(std::exchange(layout_, {}));
    Q_EMIT restored();
}

bool PaneFocus::eventFilter(QObject* watched, QEvent* event) {
    if (auto* widget = event->type() == QEvent::MouseButtonPress ? qobject_cast<QWidget*>(watched) : nullptr) {
        const auto holds = [widget](const QDockWidget* dock) { return dock->isAncestorOf(widget); };
        if (std::ranges::any_of(docks_, holds) || window_.centralWidget()->isAncestorOf(widget)) lastClicked_ = widget;
    }
    const auto* tabs = event->type() == QEvent::MouseButtonDblClick ? qobject_cast<QTabBar*>(watched) : nullptr;
    if (tabs == nullptr || (tabs->parent() != &window_ && tabs->parent() != &centre_)) return false;
    const auto found = std::ranges::find(docks_, tabs->tabText(tabs->tabAt(static_cast<QMouseEvent*>(event)->pos())),
                                         &QDockWidget::windowTitle);
    if (found == docks_.end()) return false;
    Q_EMIT qobject_cast<Dock*>(*found)->maximiseWanted();
    return true;
}

}  // namespace phantomscope::ui
