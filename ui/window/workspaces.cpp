#include "ui/window/workspaces.h"

#include <QSettings>

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Raise it when the docks change, and a layout saved before is left aside.
constexpr int layoutVersion = 7;
constexpr std::array layoutKeys{"window/design", "window/check", "window/learn"};
constexpr std::array centreKeys{"window/centre", "window/checkCentre", "window/learnCentre"};

}  // namespace

Workspaces::Workspaces(QMainWindow& window, DesignPanes& design, CheckPanes& check, LearnPanes& learn,
                       QDockWidget* measurements)
    : QObject(&window),
      window_(window),
      design_(design),
      check_(check),
      learn_(learn),
      measurements_(measurements),
      focus_(new PaneFocus(window, *design.centre())) {
    focus_->follow(design.docks() + check.docks() + learn.docks() + QList{measurements});
    stack_->addWidget(design.centre());
    stack_->addWidget(check.centre());
    window.setCentralWidget(stack_);
    for (const QString& name : {tr("D&esign"), tr("&Check"), tr("Lear&n")}) {
        const auto index = static_cast<int>(actions().size());
        QAction* action = makeAction(this, name, {static_cast<Qt::Key>(Qt::Key_F5 + index)});
        choices_->addAction(action)->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, index] { show(static_cast<Workspace>(index)); });
    }
    actions().constFirst()->setChecked(true);
    connect(&check, &CheckPanes::wanted, this, [this] { show(Workspace::Check); });
    connect(&learn, &LearnPanes::wanted, this, [this] { show(Workspace::Learn); });
    // A lesson arranges the panes for each step, and the user's own arrangement returns after it.
    connect(&learn, &LearnPanes::lessonAboutToStart, this, &Workspaces::keepLayout);
    connect(&learn, &LearnPanes::lessonEnded, this, &Workspaces::applyLayout);
    connect(check.editAction(), &QAction::toggled, this, [this](bool on) {
        if (current_ == Workspace::Check && on != design_.showsPanels()) design_.showPanels(on);
    });
}

void Workspaces::show(Workspace workspace) {
    if (workspace == current_) return;
    keepLayout();
    learn_.setActive(false);
    current_ = workspace;
    actions().at(static_cast<int>(workspace))->setChecked(true);
    stack_->setCurrentIndex(workspace == Workspace::Check ? 1 : 0);
    check_.editAction()->setEnabled(workspace == Workspace::Check);
    learn_.setActive(workspace == Workspace::Learn);
    if (!learn_.isInLesson()) applyLayout();
    if (workspace == Workspace::Check) check_.editAction()->setChecked(design_.showsPanels());
    takeFocus();
    Q_EMIT changed();
}

void Workspaces::takeFocus() {
    if (learn_.isInLesson()) return;
    current_ == Workspace::Check ? check_.centre()->setFocus() : design_.takeFocus();
}

void Workspaces::keepLayout() {
    focus_->restore();
    if (learn_.isInLesson()) return;
    layoutOf(current_) = window_.saveState(layoutVersion);
    centreOf(current_) = design_.centre()->saveState(layoutVersion);
}

void Workspaces::applyLayout() {
    focus_->restore();
    learn_.lendReconstruction(current_ == Workspace::Check);
    if (!design_.centre()->restoreState(centreOf(current_), layoutVersion) ||
        !window_.restoreState(layoutOf(current_), layoutVersion)) {
        reset();
    }
}

void Workspaces::reset() {
    focus_->restore();
    measurements_->hide();
    measurements_->setFloating(false);
    window_.addDockWidget(Qt::BottomDockWidgetArea, measurements_);
    if (current_ == Workspace::Learn) {
        learn_.arrange();
        return;
    }
    const bool checking = current_ == Workspace::Check;
    learn_.lendReconstruction(false);
    learn_.putAway();
    design_.arrange();
    design_.dock(DesignPanes::Detector)->show();
    checking ? learn_.lendReconstruction(true) : learn_.showReconstructionBehindDetector();
    // The docks that go must do so first, or the window grows to hold both sets.
    if (checking) design_.showViews(false);
    check_.arrange();
    for (QDockWidget* dock : check_.docks()) dock->setVisible(checking);
    design_.showViews(!checking);
    design_.showPanels(!checking || check_.editAction()->isChecked());
    takeFocus();
    if (!checking) return;
    const int line = window_.fontMetrics().height();
    window_.resizeDocks({check_.docks().front()}, {std::max(21 * line, window_.width() / 5)}, Qt::Horizontal);
    window_.resizeDocks(check_.docks(), {window_.height() * 7 / 10, window_.height() * 3 / 10}, Qt::Vertical);
}

void Workspaces::restoreSettings() {
    const QSettings settings;
    for (std::size_t index = 0; index < layouts_.size(); ++index)
        layouts_[index] = settings.value(layoutKeys[index]).toByteArray();
    for (std::size_t index = 0; index < centres_.size(); ++index)
        centres_[index] = settings.value(centreKeys[index]).toByteArray();
    window_.restoreState(layoutOf(current_), layoutVersion);
    check_.editAction()->setEnabled(false);
    design_.centre()->restoreState(centreOf(current_), layoutVersion);
}

void Workspaces::saveSettings() {
    keepLayout();
    QSettings settings;
    for (std::size_t index = 0; index < layouts_.size(); ++index) settings.setValue(layoutKeys[index], layouts_[index]);
    for (std::size_t index = 0; index < centres_.size(); ++index) settings.setValue(centreKeys[index], centres_[index]);
}

}  // namespace phantomscope::ui
