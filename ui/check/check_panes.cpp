#include "ui/check/check_panes.h"

#include <QFileDialog>
#include <QSettings>

#include "app/base/errors.h"
#include "app/io/images/metadata.h"
#include "ui/check/calibration_dialog.h"
#include "ui/check/diagnosis_panel.h"
#include "ui/check/stack_dialog.h"
#include "ui/check/values_dialog.h"
#include "ui/design/figures/pane_figures.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

constexpr auto stackFolderKey = "check/folder";

}  // namespace

CheckPanes::CheckPanes(QMainWindow& window, CheckState& state, const ViewState& look, FigureActions& figures,
                       const QList<QAction*>& zooms)
    : QObject(&window),
      window_(window),
      state_(state),
      menu_(new QMenu(tr("Chec&k"), &window)),
      edit_(makeAction(this, tr("Show the Scene's Pane&ls"), {Qt::Key_E}, "panel")) {
    QAction* choose = menu_->addAction(tr("&Open a Stack…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        const QString path =
            QFileDialog::getOpenFileName(&window_, tr("Open a Stack"), QSettings().value(stackFolderKey).toString(),
                                         tr("Projections (%1);;All files (*)").arg(stackPatterns));
        if (!path.isEmpty()) open(path);
    });
    QAction* example = menu_->addAction(tr("Try an E&xample"), this, [this] {
        TextField::commitFocused();
        state_.open(TheirStack::exampleOf(state_.editor().scene()));
        Q_EMIT wanted();
    });
    QAction* pin = menu_->addAction(tr("&Pin This View"), Qt::CTRL | Qt::Key_P, this, [this] {
        if (!state_.pin()) {
            Q_EMIT done(tr("Nothing was pinned, since the exact picture is not there yet."));
            return;
        }
        Q_EMIT wanted();
        edit_->setChecked(true);
    });
    QAction* layout = menu_->addAction(tr("Change How It Is &Read…"), this, [this] { settle(*state_.stack(), true); });
    QAction* values = menu_->addAction(tr("&Values…"), this, [this] {
        const auto chosen =
            askForValues(state_.values(), *state_.stack(), state_.editor().scene(), tr("Compare"), &window_);
        if (chosen) state_.setValues(*chosen);
    });
    QAction* close = makeAction(this, tr("&Close the Comparison"), {}, "close");
    connect(close, &QAction::triggered, &state, &CheckState::close);
    menu_->addAction(close);
    menu_->addSeparator();
    QAction* undo = menu_->addAction(tr("&Undo the Mistakes on Screen"), Qt::Key_U, &state, &CheckState::setUndoing);
    QAction* calibrate = menu_->addAction(tr("C&alibrate the Scanner…"), this, [this] {
        TextField::commitFocused();
        if (askToCalibrate(state_, &window_))
            Q_EMIT done(tr("The scene now has the fitted scanner. Undo brings back the old one."));
    });
    menu_->addAction(edit_);
    for (QAction* toggle : {undo, edit_}) {
        toggle->setCheckable(true);
        toggle->setIconVisibleInMenu(false);
    }
    menu_->addSeparator();

    pane_ = new ComparePane(state, look, {layout, choose, example, pin},
                            QList{edit_} + zooms + QList{figures.makeShortcutTo("comparison")}, menu_);
    auto* errors = new ErrorByView(state);
    docks_ = {new Dock(tr("Diagnosis"), "diagnosis", makeDiagnosisPanel(state, undo, calibrate), makeTools({close})),
              new Dock(tr("Error by view"), "errors", errors, makeTools({figures.makeShortcutTo("errors")}))};
    addFigures(figures, look, *errors);

    const auto follow = [this, undo, close, layout, values, calibrate] {
        undo->setEnabled(state_.canUndo());
        undo->setChecked(state_.isUndoing());
        close->setEnabled(state_.stack() || state_.isPinned());
        for (QAction* ofFile : {layout, values}) ofFile->setEnabled(state_.stack() && !state_.stack()->isExample());
        calibrate->setEnabled(state_.stack().has_value());
    };
    connect(&state, &CheckState::findingsChanged, this, follow);
    follow();
    connect(&state, &CheckState::reloaded, this, &CheckPanes::done);
    connect(pane_, &ComparePane::refused, this, &CheckPanes::done);
}

void CheckPanes::addFigures(FigureActions& figures, const ViewState& look, const ErrorByView& errors) {
    const auto described = [this](Figure figure) {
        figure.metadata = [this] {
            if (state_.pictures() == nullptr) throw app::InputError("there is nothing to compare");
            const Pictures& pictures = *state_.pictures();
            return app::Metadata(state_.editor().scene(), "comparison").ofView({0, pictures.position}, pictures.pose);
        };
        return figure;
    };
    const auto panels = [this] {
        std::vector<Panel> made;
        const std::array images{&Pictures::ours, &Pictures::theirs, &Pictures::difference};
        for (const CompareView::Layer& layer : pane_->layers()) {
            const app::Image& image = state_.pictures()->*images.at(made.size());
            made.push_back(panelOfCells(state_, layer.title, layer.scale,
                                        [&image](const gpu::CellBox& box) { return cellsIn(image, box); }));
        }
        if (made.empty()) throw app::InputError("there is nothing to compare");
        return made;
    };
    const auto shown = [this] { return pane_->isVisible() && !pane_->layers().empty(); };
    figures.add(
        pane_, "comparison",
        [described, panels] { return described(figureOfPanels(tr("Comparison"), "comparison", panels)); }, shown);
    const auto columns = [this, &look] {
        return QStringList{look.look().profileAlongRow ? "u_mm" : "v_mm", state_.names().first.toLower(),
                           state_.names().second.toLower(), "difference"};
    };
    figures.add(
        &pane_->profiles(), "profiles",
        [this, described, columns] {
            return described(figureOfPlot(tr("Compared profiles"), "profiles", pane_->profiles(), columns));
        },
        shown);
    const auto errorColumns = [this] {
        return QStringList{"view", "rms_error", "rms_error_left"}.first(state_.canUndo() ? 3 : 2);
    };
    figures.add(
        &errors, "errors",
        [&errors, described, errorColumns] {
            return described(figureOfPlot(tr("Error by view"), "errors", errors, errorColumns));
        },
        shown);
}

void CheckPanes::arrange() {
    for (QDockWidget* dock : docks_) {
        if (dock->isFloating()) dock->setFloating(false);
        window_.addDockWidget(Qt::RightDockWidgetArea, dock);
    }
}

void CheckPanes::open(const QString& path) {
    TextField::commitFocused();
    QSettings().setValue(stackFolderKey, QFileInfo(path).absolutePath());
    settle({QFileInfo(path).absoluteFilePath()}, false);
}

void CheckPanes::settle(const TheirStack& stack, bool ask) {
    std::optional<TheirStack> settled = settleStack(stack, ask, state_.editor(), &window_);
    if (!settled) return;
    state_.open(std::move(*settled));
    Q_EMIT wanted();
}

}  // namespace phantomscope::ui
