#include "ui/window/workspaces.h"

#include <QSettings>

#include "ui/widgets/common.h"

namespace phantomscope::ui {
namespace {

/// Raise it when the docks change, and a layout saved before is left aside.
constexpr int layoutVersion = 3;
constexpr std::array layoutKeys{"window/design", "window/check"};
constexpr auto centreKey = "window/centre";

}  // namespace

Workspaces::Workspaces(QMainWindow& window, DesignPanes& design, CheckPanes& check)
    : QObject(&window), window_(window), design_(design), check_(check) {
    centres_->addWidget(design.centre());
    centres_->addWidget(check.centre());
    window.setCentralWidget(centres_);
    for (const QString& name : {tr("D&esign"), tr("&Check")}) {
        const auto index = static_cast<int>(actions().size());
        QAction* action = makeAction(this, name, {static_cast<Qt::Key>(Qt::Key_F5 + index)});
        choices_->addAction(action)->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, index] { show(static_cast<Workspace>(index)); });
    }
    actions().constFirst()->setChecked(true);
    connect(&check, &CheckPanes::wanted, this, [this] { show(Workspace::Check); });
    connect(check.editAction(), &QAction::toggled, this, [this](bool on) {
        if (current_ == Workspace::Check && on != design_.showsPanels()) design_.showPanels(on);
    });
}

void Workspaces::show(Workspace workspace) {
    if (workspace == current_) return;
    layoutOf(current_) = window_.saveState(layoutVersion);
    current_ = workspace;
    actions().at(static_cast<int>(workspace))->setChecked(true);
    centres_->setCurrentIndex(static_cast<int>(workspace));
    applyLayout();
    if (workspace == Workspace::Check) check_.editAction()->setChecked(design_.showsPanels());
    takeFocus();
    Q_EMIT changed();
}

void Workspaces::takeFocus() {
    current_ == Workspace::Check ? check_.centre()->setFocus() : design_.takeFocus();
}

void Workspaces::applyLayout() {
    if (!window_.restoreState(layoutOf(current_), layoutVersion)) reset();
    check_.editAction()->setEnabled(current_ == Workspace::Check);
}

void Workspaces::reset() {
    const bool checking = current_ == Workspace::Check;
    design_.arrange();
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
    window_.restoreState(layoutOf(current_), layoutVersion);
    check_.editAction()->setEnabled(false);
    design_.centre()->restoreState(settings.value(centreKey).toByteArray(), layoutVersion);
}

void Workspaces::saveSettings() {
    layoutOf(current_) = window_.saveState(layoutVersion);
    QSettings settings;
    for (std::size_t index = 0; index < layouts_.size(); ++index) settings.setValue(layoutKeys[index], layouts_[index]);
    settings.setValue(centreKey, design_.centre()->saveState(layoutVersion));
}

}  // namespace phantomscope::ui
