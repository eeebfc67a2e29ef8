#include "ui/learn/reconstruction_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/check/values_dialog.h"
#include "ui/widgets/choice_box.h"
#include "ui/widgets/grey_window_control.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ReconstructionPane::ReconstructionPane(Editor& editor, ReconstructionState& state, QMenu* menu)
    : editor_(editor), state_(state), view_(new ReconstructionView(state)) {
    addChoices(menu);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 2, 0, 4);
    column->setSpacing(0);
    column->addWidget(view_, 1);
    column->addWidget(makeNotes());
    column->addLayout(makeFooter());
    connect(this, &WatchedPane::shownChanged, &state, [this] { state_.setActive(isShown()); });
    state.choose({});
}

void ReconstructionPane::addChoices(QMenu* menu) {
    auto* filter =
        new ChoiceBox(tr("Filter"), {tr("Ramp"), tr("Shepp-Logan"), tr("Hann"), tr("No filter")}, menu, Qt::Key_H);
    auto* across =
        new ChoiceBox(tr("Reconstructed Slice"), {tr("Across x"), tr("Across y"), tr("Across z")}, menu, Qt::Key_J);
    auto* place = new NumberField({"", "mm", {-1e7, 1e7}, 0.5});
    place->setObjectName("reconstruction place");
    place->setAccessibleName(tr("Place of the reconstructed slice"));
    place->setToolTip(plainToolTip(place->accessibleName() + tr(". It goes through the slices' crosshair.")));
    place->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(tools_);
    row->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{filter, across, place}) row->addWidget(part);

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

    connect(filter, &ChoiceBox::chosen, this,
            [this](int index) { set(&SliceChoices::filter, static_cast<app::Filter>(index)); });
    connect(across, &ChoiceBox::chosen, this, [this](int index) { set(&SliceChoices::across, index); });
    connect(place, &NumberField::unreadable, this, &WatchedPane::refused);
    connect(place, &NumberField::edited, this,
            [this](double mm) { editor_.crosshair().moveTo(state_.choices().across, mm); });
    const auto show = [this, filter, across, place] {
        filter->display(static_cast<int>(state_.choices().filter));
        across->display(state_.choices().across);
        place->setValue(editor_.crosshair().pointMm()[state_.choices().across]);
    };
    connect(&state_, &ReconstructionState::choicesChanged, place, show);
    connect(&editor_.crosshair(), &Crosshair::moved, place, show);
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

QWidget* ReconstructionPane::makeNotes() {
    QLabel* label = makeLabel({}, "notice");
    label->setObjectName("reconstruction notes");
    label->setContentsMargins(10, 0, 10, 2);
    label->setWordWrap(true);
    // It holds at least one line, so that a short note that comes and goes does not move the pictures.
    label->setMinimumHeight(fontMetrics().lineSpacing() + 2);
    connect(&state_, &ReconstructionState::sliceChanged, label, [this, label] {
        const BuiltSlice* slice = state_.slice();
        QStringList lines = slice != nullptr ? slice->notes : QStringList();
        if (slice != nullptr && slice->incomplete) lines.prepend(tr("This slice has artefacts."));
        if (slice != nullptr && slice->coarse) lines << tr("Coarse preview; the exact picture follows.");
        label->setText(lines.join(' '));
    });
    return label;
}

QLayout* ReconstructionPane::makeFooter() {
    QLabel* figures = makeLabel();
    figures->setObjectName("reconstruction figures");
    figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* window = new GreyWindowControl(tr("reconstruction's window"), this);
    connect(window, &GreyWindowControl::refused, this, &WatchedPane::refused);
    connect(window, &GreyWindowControl::chosen, this,
            [this](const std::optional<app::GreyWindow>& chosen) { set(&SliceChoices::window, chosen); });
    const auto show = [this, figures, window] {
        const BuiltSlice* slice = state_.slice();
        figures->clear();
        if (slice == nullptr) return;
        window->display(state_.scales()[0].window, !state_.choices().window);
        QStringList parts{slice->views < slice->allViews ? tr("%L1 of %L2 views").arg(slice->views).arg(slice->allViews)
                          : slice->views == 1            ? tr("1 view")
                                                         : tr("%L1 views").arg(slice->views)};
        if (!slice->difference.empty()) parts << tr("rms error %1").arg(formatNumber(slice->rmsError, 3));
        figures->setText(view_->probe().isEmpty() ? parts.join(", ") : view_->probe());
    };
    connect(&state_, &ReconstructionState::sliceChanged, figures, show);
    connect(&state_, &ReconstructionState::choicesChanged, figures, show);
    connect(view_, &ReconstructionView::probeChanged, figures, show);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(6);
    row->addWidget(figures, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{makeLabel(tr("Window")), window->lower(), window->upper(),
                                                         window->automatic()}) {
        row->addWidget(part);
    }
    return row;
}

}  // namespace phantomscope::ui
