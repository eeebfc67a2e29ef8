#include "ui/window/presenter.h"

#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QFormLayout>
#include <QMenuBar>
#include <QPushButton>
#include <QScreen>
#include <QStatusBar>
#include <QTimer>

namespace phantomscope::ui {

Presenter::Presenter(QMainWindow& window, PaneFocus& focus, std::function<QList<QDockWidget*>()> offered,
                     QToolBar& tools, QToolBar& bottom)
    : QObject(&window),
      window_(window),
      focus_(focus),
      offered_(std::move(offered)),
      tools_(tools),
      start_(makeAction(this, tr("&Present…"), {Qt::Key_F9})),
      leave_(makeAction(this, tr("Leave (Esc)"), {Qt::Key_Escape})) {
    bottom.addAction(leave_);
    leave_->setVisible(false);
    connect(start_, &QAction::triggered, this, [this] { leave_->isVisible() ? leave() : askForPanes(); });
    connect(leave_, &QAction::triggered, this, &Presenter::leave);
    // A step of a lesson, or another workspace, brings a layout that has the toolbar in it.
    connect(
        &tools, &QToolBar::visibilityChanged, this,
        [this](bool shown) {
            if (shown == leave_->isVisible() && window_.isVisible()) tools_.setVisible(!shown);
        },
        Qt::QueuedConnection);
}

void Presenter::askForPanes() {
    const QList<QDockWidget*> panes = offered_();
    if (panes.empty()) return present({});
    QDialog dialog(&window_);
    dialog.setWindowTitle(tr("Present"));
    auto* form = new QFormLayout(&dialog);
    auto* first = new QComboBox;
    auto* second = new QComboBox;
    first->setObjectName("first pane");
    second->setObjectName("second pane");
    second->addItem(tr("Nothing"));
    for (const QDockWidget* pane : panes) {
        for (QComboBox* box : {first, second}) box->addItem(pane->windowTitle());
    }
    first->setCurrentIndex(static_cast<int>(std::max<qsizetype>(panes.indexOf(focus_.currentDock()), 0)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Present"));
    form->addRow(tr("&Show"), first);
    form->addRow(tr("&Beside it"), second);
    form->addRow(makeMutedLabel(tr("Space plays the scan, and Esc leaves.")));
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted) return;
    QList<QDockWidget*> chosen{panes[first->currentIndex()]};
    if (second->currentIndex() > 0 && second->currentIndex() - 1 != first->currentIndex())
        chosen << panes[second->currentIndex() - 1];
    present(chosen);
}

void Presenter::present(const QList<QDockWidget*>& panes) {
    stateBefore_ = window_.windowState();
    focus_.showOnly(panes);
    showChrome(false);
    scaleText(std::clamp(window_.screen()->size().width() / 1050.0, 1.25, 3.0));
    window_.showFullScreen();
    const auto share = [this, panes] {
        if (focus_.isOn() && leave_->isVisible()) focus_.shareWidth(panes, window_.width());
    };
    share();
    // Again once the window manager has given the window its new size.
    QTimer::singleShot(250, this, share);
}

void Presenter::leave() {
    if (!leave_->isVisible()) return;
    scaleText(1);
    window_.setWindowState(stateBefore_);
    focus_.restore();
    showChrome(true);
}

void Presenter::showChrome(bool shown) {
    leave_->setVisible(!shown);
    tools_.setVisible(shown);
    window_.statusBar()->setVisible(shown);
    // A hidden menu bar would take its shortcuts along.
    window_.menuBar()->setMaximumHeight(shown ? QWIDGETSIZE_MAX : 0);
}

}  // namespace phantomscope::ui
