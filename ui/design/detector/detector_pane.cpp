#include "ui/design/detector/detector_pane.h"

#include <QCheckBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTimer>
#include <cmath>

#include "app/base/errors.h"
#include "app/shapes/matter.h"
#include "app/shapes/scan_notes.h"
#include "ui/views/warning_line.h"
#include "ui/widgets/choice_box.h"
#include "ui/widgets/colour_maps.h"
#include "ui/widgets/grey_window_control.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

DetectorPane::DetectorPane(const Editing& editing, ViewState& state, QMenu* menu)
    : state_(state), view_(new DetectorView(editing, state)), menu_(menu), tools_(makeHeader()) {
    auto* profile = profile_ = new ProfilePlot(state);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 2);
    column->setSpacing(3);
    column->addLayout(makeLookControls());
    column->addWidget(view_, 4);
    column->addWidget(makeNotes(editing.fitScanner));
    column->addWidget(profile, 1);

    menu_->addSeparator();
    addToggle(tr("&Outline the Selection"), Qt::Key_O, &Look::outline);
    addToggle(tr("&Profile"), Qt::Key_P, &Look::profile);
    follow([this, profile] { profile->setVisible(state_.look().profile); });
}

void DetectorPane::follow(const std::function<void()>& show) {
    connect(&state_, &ViewState::lookChanged, this, show);
    show();
}

QWidget* DetectorPane::makeHeader() {
    QLabel* size = makeMutedLabel();
    size->setObjectName("detector size");
    QLabel* coarse = makeLabel(tr("Coarse preview; the exact picture follows"), "notice");
    coarse->setObjectName("coarse mark");
    QLabel* isolated = makeLabel(tr("Showing only the selection"), "notice");
    // One at a time, and none of them may move the layout.
    auto* labels = new QStackedWidget;
    labels->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QLabel* label : {size, coarse, isolated}) labels->addWidget(label);
    const auto show = [this, labels, size, coarse, isolated] {
        const gpu::Detector cells = state_.detector();
        size->setText(tr("%1 × %2 cells, %3 × %4 mm")
                          .arg(cells.columns)
                          .arg(cells.rows)
                          .arg(formatNumber(cells.widthMm(), 5), formatNumber(cells.heightMm(), 5)));
        labels->setCurrentWidget(state_.live().frame().coarse               ? coarse
                                 : state_.editor().selection().isIsolated() ? isolated
                                                                            : size);
    };
    connect(&state_.live(), &LiveProjection::frameChanged, labels, show);
    connect(&state_.editor(), &Editor::sceneChanged, labels, show);
    return labels;
}

QWidget* DetectorPane::makeNotes(QAction* fitScanner) {
    auto* label = new WarningLine("notes", state_.editor(), fitScanner, false);
    const auto examine = [this, label] {
        if (!notedScene_) notedScene_ = std::make_shared<const app::Scene>(state_.editor().scene());
        notesWorker_.submit([label, scene = notedScene_,
                             position = state_.editor().gantry().position()](const gpu::StopCheck& /*stop*/) {
            QStringList lines;
            try {
                app::refuseNegativeMatter(*scene);
            } catch (const app::InputError& error) {
                lines << tr("This cannot be scanned. %1").arg(sentenceOf(error));
            }
            for (const std::string& note :
                 app::notesOn(*scene, app::selectPosition(scene->scanner.trajectory, position)))
                lines << sentenceOf(note);
            return [label, lines] { label->display(lines); };
        });
    };
    connect(&state_.editor(), &Editor::sceneChanged, this, [this] { notedScene_.reset(); });
    // A great many shapes take a moment to copy, so that waits for a pause in the editing.
    auto* pause = new QTimer(label);
    pause->setSingleShot(true);
    connect(pause, &QTimer::timeout, label, examine);
    const auto schedule = [this, pause] {
        if (!isVisible()) return;
        pause->start(state_.editor().scene().phantom.shapes.size() > 5000 ? 400 : 0);
    };
    connect(&state_.live(), &LiveProjection::frameChanged, pause, schedule);
    connect(&state_.editor(), &Editor::sceneChanged, pause, schedule);
    connect(&state_, &ViewState::transformChanged, pause, schedule);
    connect(this, &WatchedPane::shownChanged, pause, schedule);
    return label;
}

QLayout* DetectorPane::makeLookControls() {
    QStringList maps;
    for (const ColourMap& map : colourMaps()) maps << map.name;
    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 0, 10, 0);
    row->setSpacing(6);
    row->addWidget(makeChoice(tr("Quantity"), {tr("Line integral"), tr("Transmission")}, &Look::quantity, Qt::Key_T));
    row->addWidget(makeChoice(tr("Colour Map"), maps, &Look::colourMap, Qt::Key_C));
    row->addWidget(makeChoice(tr("Profile Direction"), {tr("Column profile"), tr("Row profile")},
                              &Look::profileAlongRow, Qt::Key_R));
    row->addStretch();
    addGreyWindow(row);
    return row;
}

void DetectorPane::addGreyWindow(QBoxLayout* row) {
    auto* control = new GreyWindowControl(tr("grey window"), this);
    QAction* action =
        menu_->addAction(tr("&Automatic Grey Window"), Qt::Key_A, control->automatic(), &QCheckBox::click);
    action->setCheckable(true);
    connect(control, &GreyWindowControl::refused, this, &DetectorPane::refused);
    connect(control, &GreyWindowControl::chosen, this,
            [this](const std::optional<app::GreyWindow>& window) { state_.set(&Look::manualWindow, window); });
    const auto show = [this, control, action] {
        control->display(state_.greyWindow(), !state_.look().manualWindow);
        action->setChecked(!state_.look().manualWindow);
    };
    follow(show);
    connect(&state_.live(), &LiveProjection::frameChanged, control, show);
    connect(&state_.editor(), &Editor::sceneChanged, control, show);
    row->addWidget(makeLabel(tr("Window")));
    row->addWidget(control->lower());
    row->addWidget(control->upper());
    row->addWidget(control->automatic());
}

template <class T>
QWidget* DetectorPane::makeChoice(const QString& title, const QStringList& names, T Look::*member, Qt::Key cycleKey) {
    auto* box = new ChoiceBox(title, names, menu_, cycleKey);
    box->menu()->menuAction()->setProperty(alsoInCheck, !std::is_same_v<T, app::Quantity>);
    connect(box, &ChoiceBox::chosen, this, [this, member](int index) { state_.set(member, static_cast<T>(index)); });
    follow([this, member, box] { box->display(static_cast<int>(state_.look().*member)); });
    return box;
}

void DetectorPane::addToggle(const QString& text, Qt::Key key, bool Look::*member) {
    QAction* action = menu_->addAction(text, key, this, [this, member](bool on) { state_.set(member, on); });
    action->setCheckable(true);
    follow([this, member, action] { action->setChecked(state_.look().*member); });
}

}  // namespace phantomscope::ui
