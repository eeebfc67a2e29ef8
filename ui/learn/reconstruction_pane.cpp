#include "ui/learn/reconstruction_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

#include "ui/check/values_dialog.h"
#include "ui/views/warning_line.h"
#include "ui/widgets/choice_box.h"
#include "ui/widgets/level_control.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ReconstructionPane::ReconstructionPane(Editor& editor, ReconstructionState& state, QMenu* menu, QAction* fitScanner)
    : editor_(editor), state_(state), view_(new ReconstructionView(state)) {
    addTools(menu);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 2, 0, 4);
    column->setSpacing(0);
    column->addWidget(makeChoices(menu));
    column->addWidget(view_, 1);
    column->addWidget(makeProgress());
    column->addWidget(makeNotes(fitScanner));
    column->addLayout(makeFooter());
    connect(this, &WatchedPane::shownChanged, &state, [this] { state_.setActive(isShown()); });
    state.choose({});
}

void ReconstructionPane::addTools(QMenu* menu) {
    auto* shown = new ChoiceBox(tr("Show of the Reconstruction"),
                                {tr("Result"), tr("Truth"), tr("Difference"), tr("All three")}, menu, Qt::Key_K);
    connect(shown, &ChoiceBox::chosen, this,
            [this](int index) { set(&SliceChoices::shown, static_cast<SliceShown>(index)); });
    connect(&state_, &ReconstructionState::choicesChanged, shown,
            [this, shown] { shown->display(static_cast<int>(state_.choices().shown)); });
    auto* row = new QHBoxLayout(tools_);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(shown);
    row->addStretch();
    QMenu* zoom = menu->addMenu(tr("Zoom the Reconstruction"));
    const auto add = [&](const QString& text, const QString& icon, auto act) {
        QAction* action = makeAction(this, text, {}, icon);
        connect(action, &QAction::triggered, view_, act);
        zoom->addAction(action);
        row->addWidget(makeToolButton(action));
    };
    add(tr("Further &Out"), "zoom-out", [this] { view_->zoomBy(1 / 1.5); });
    add(tr("Further &In"), "zoom-in", [this] { view_->zoomBy(1.5); });
    add(tr("The &Whole Slice"), "fit", [this] { view_->fit(); });
}

NumberField* ReconstructionPane::makeIterations() {
    auto* field = new NumberField({"", tr("passes"), {1, app::mostIterations}, 1, true});
    field->setObjectName("iterations");
    field->setAccessibleName(tr("Iterations"));
    field->setToolTip(tr("How many times the method goes through all the views"));
    field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(field, &NumberField::unreadable, this, &WatchedPane::refused);
    connect(field, &NumberField::edited, this, [this](double count) {
        set(&SliceChoices::iterations, static_cast<int>(std::clamp<double>(count, 1, app::mostIterations)));
    });
    return field;
}

QWidget* ReconstructionPane::makeProgress() {
    auto* bar = new QProgressBar;
    bar->setObjectName("reconstruction progress");
    bar->setTextVisible(false);
    bar->setFixedHeight(4);
    QSizePolicy policy = bar->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    bar->setSizePolicy(policy);
    auto* timer = new QTimer(this);
    const auto show = [this, bar, timer] {
        const bool isBusy = isShown() && state_.slice() != nullptr && !state_.slice()->isFinal();
        bar->setVisible(isBusy);
        bar->setValue(qRound(100 * state_.progress()));
        isBusy ? timer->start(100) : timer->stop();
    };
    connect(timer, &QTimer::timeout, bar, show);
    connect(&state_, &ReconstructionState::sliceChanged, bar, show);
    bar->hide();
    return bar;
}

QWidget* ReconstructionPane::makeChoices(QMenu* menu) {
    auto* method = new ChoiceBox(tr("Method"), {tr("Auto"), tr("FBP"), tr("SART"), tr("TV")}, menu, Qt::Key_M);
    NumberField* iterations = makeIterations();
    auto* filter =
        new ChoiceBox(tr("Filter"), {tr("Ramp"), tr("Shepp-Logan"), tr("Hann"), tr("No filter")}, menu, Qt::Key_H);
    auto* across =
        new ChoiceBox(tr("Reconstructed Slice"), {sliceNameOf(0), sliceNameOf(1), sliceNameOf(2)}, menu, Qt::Key_J);
    auto* place = new NumberField({"", "mm", {-1e7, 1e7}, 0.5});
    place->setObjectName("reconstruction place");
    place->setAccessibleName(tr("Place of the reconstructed slice"));
    place->setToolTip(plainToolTip(place->accessibleName() + tr(". It goes through the slices' crosshair.")));
    place->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* choices = new QWidget;
    // Its width must not widen the window.
    choices->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(choices);
    row->setContentsMargins(10, 0, 10, 2);
    for (QWidget* part : std::initializer_list<QWidget*>{method, filter, iterations, across, place})
        row->addWidget(part);

    const auto addSwitch = [&](const QString& text, const QString& label, const QString& help,
                               bool SliceChoices::*member) {
        QAction* action = menu->addAction(text, this, [this, member](bool on) { set(member, on); });
        action->setCheckable(true);
        auto* box = new QCheckBox(label);
        box->setObjectName(label);
        box->setToolTip(plainToolTip(help));
        // Space, after a click on it, should still play the scan.
        box->setFocusPolicy(Qt::TabFocus);
        row->addWidget(box);
        connect(box, &QCheckBox::clicked, action, &QAction::trigger);
        connect(&state_, &ReconstructionState::choicesChanged, box, [this, action, box, member] {
            action->setEnabled(member != &SliceChoices::fromStack || state_.hasStack());
            action->setChecked(state_.choices().*member);
            box->setChecked(action->isChecked());
            box->setVisible(action->isEnabled());
        });
        return action;
    };
    addSwitch(tr("Build It &View by View"), tr("View by view"),
              tr("Use only the views up to the gantry's angle (V). Play the scan to watch the slice grow."),
              &SliceChoices::viewByView)
        ->setShortcut(Qt::Key_V);
    addSwitch(tr("Reconstruct the Stack Open in Chec&k"), tr("Stack"),
              tr("Reconstruct the stack that is open in Check, in place of the scene's own projections."),
              &SliceChoices::fromStack);
    row->addWidget(makeValuesButton(menu));
    row->addStretch();

    connect(method, &ChoiceBox::chosen, this,
            [this](int index) { set(&SliceChoices::method, static_cast<app::Method>(index)); });
    connect(filter, &ChoiceBox::chosen, this,
            [this](int index) { set(&SliceChoices::filter, static_cast<app::Filter>(index)); });
    connect(across, &ChoiceBox::chosen, this, [this](int index) { set(&SliceChoices::across, index); });
    connect(place, &NumberField::unreadable, this, &WatchedPane::refused);
    connect(place, &NumberField::edited, this,
            [this](double mm) { editor_.crosshair().moveTo(state_.choices().across, mm); });
    const auto show = [this, method, filter, iterations, across, place] {
        app::Method used = state_.choices().method;
        method->display(static_cast<int>(used));
        if (used == app::Method::Auto) used = state_.slice() != nullptr ? state_.slice()->method : app::Method::Fbp;
        filter->setVisible(used == app::Method::Fbp);
        iterations->setVisible(used != app::Method::Fbp);
        iterations->setValue(state_.choices().iterations.value_or(app::usualIterations(used)));
        filter->display(static_cast<int>(state_.choices().filter));
        across->display(state_.choices().across);
        place->setValue(editor_.crosshair().pointMm()[state_.choices().across]);
    };
    connect(&state_, &ReconstructionState::choicesChanged, place, show);
    connect(&editor_.crosshair(), &Crosshair::moved, place, show);
    connect(&state_, &ReconstructionState::sliceChanged, place, show);
    return choices;
}

QWidget* ReconstructionPane::makeValuesButton(QMenu* menu) {
    QAction* action = menu->addAction(tr("The Stack's Val&ues…"), this, [this] {
        const std::optional<TheirStack> stack = state_.stack();
        if (!stack) return;
        SliceChoices choices = state_.choices();
        const std::optional<StackValues> values =
            askForValues(choices.values, *stack, editor_.scene(), tr("Reconstruct"), this);
        if (!values) return;
        choices.values = *values;
        choices.fromStack = true;
        state_.choose(choices);
    });
    action->setIconText(tr("Values…"));
    action->setToolTip(tr("Say whether the stack holds line integrals, transmission or counts"));
    QToolButton* button = makeToolButton(action);
    connect(&state_, &ReconstructionState::choicesChanged, button, [this, action, button] {
        const std::optional<TheirStack>& stack = state_.stack();
        action->setEnabled(state_.hasStack() && stack && !stack->isExample());
        button->setVisible(action->isEnabled() && state_.choices().fromStack);
    });
    return button;
}

QWidget* ReconstructionPane::makeNotes(QAction* fitScanner) {
    auto* label = new WarningLine("reconstruction notes", editor_, fitScanner, true);
    connect(&state_, &ReconstructionState::sliceChanged, label, [this, label] {
        const BuiltSlice* slice = state_.slice();
        QStringList lines = slice != nullptr && state_.choices().showsNotes ? slice->notes : QStringList();
        if (slice != nullptr && slice->incomplete && !lines.empty()) lines.prepend(tr("This slice has artefacts."));
        if (slice != nullptr && slice->coarse) lines << tr("Coarse preview; the exact picture follows.");
        label->display(lines);
    });
    return label;
}

QLayout* ReconstructionPane::makeFooter() {
    QLabel* figures = makeLabel();
    figures->setObjectName("reconstruction figures");
    figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* window = new LevelControl(tr("reconstruction's window"));
    connect(window, &LevelControl::refused, this, &WatchedPane::refused);
    connect(window, &LevelControl::chosen, this,
            [this](const std::optional<app::GreyWindow>& chosen) { state_.setWindow(chosen); });
    const auto show = [this, figures, window] {
        const BuiltSlice* slice = state_.slice();
        figures->clear();
        if (slice == nullptr) return;
        const ColourScale scale = state_.scales()[1];
        window->display(scale.window, state_.hasAutomaticWindow(), scale.inHu);
        QStringList parts{slice->views < slice->allViews ? tr("%L1 of %L2 views").arg(slice->views).arg(slice->allViews)
                          : slice->views == 1            ? tr("1 view")
                                                         : tr("%L1 views").arg(slice->views)};
        if (slice->iterations > 0)
            parts << tr("pass %1, residual %2%").arg(slice->iteration).arg(formatNumber(100 * slice->residual, 2));
        if (slice->rmsError)
            parts << tr("rms error %1")
                         .arg(scale.inHu ? formatNumber(1000 * *slice->rmsError, *slice->rmsError < 1 ? 3 : 6) + " HU"
                                         : formatNumber(*slice->rmsError, 3));
        // A narrow pane has no room for all three, and the views change least.
        if (slice->iterations > 0) std::ranges::reverse(parts);
        if (!state_.choices().showsNotes) parts.clear();
        figures->setToolTip(plainToolTip(parts.join(", ")));
        figures->setText(view_->probe().isEmpty() ? parts.join(", ") : view_->probe());
    };
    connect(&state_, &ReconstructionState::sliceChanged, figures, show);
    connect(&state_, &ReconstructionState::choicesChanged, figures, show);
    connect(&editor_, &Editor::sceneChanged, figures, show);
    connect(view_, &ReconstructionView::probeChanged, figures, show);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(6);
    row->addWidget(figures, 1);
    row->addWidget(window);
    return row;
}

}  // namespace phantomscope::ui
