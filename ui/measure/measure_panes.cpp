#include "ui/measure/measure_panes.h"

#include "app/base/errors.h"
#include "app/io/images/metadata.h"
#include "app/measure/inserts.h"
#include "ui/measure/measure_layer.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/level_control.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QGridLayout>

namespace phantomscope::ui {
namespace {

QPolygonF samplesOf(const std::vector<app::Pair>& points, bool inHu = false) {
    QPolygonF samples;
    for (const auto& [place, value] : points) samples << QPointF(place, inHu ? app::huOf(value) : value);
    return samples;
}

Plot plotOfMtf(const std::vector<app::MtfCurve>& curves) {
    Plot plot{0, curves.empty() ? 1.0 : 0, QObject::tr("Line pairs per mm"), QObject::tr("MTF")};
    plot.fromZero = true;
    for (const app::MtfCurve& curve : curves) {
        plot.last = std::max(plot.last, curve.points.back()[0]);
        plot.curves.push_back(
            {samplesOf(curve.points),
             curve.edge ? QGuiApplication::palette().color(QPalette::Link) : selectionColour.darker(120),
             curve.edge ? QObject::tr("Edge") : QObject::tr("Bars")});
        plot.curves.back().hasDots = !curve.edge;
    }
    return plot;
}

QString summaryOf(const std::vector<app::MtfCurve>& curves) {
    QStringList parts;
    for (const app::MtfCurve& curve : curves) {
        QStringList crossings;
        for (const double share : {0.5, 0.1}) {
            if (const auto frequency = curve.frequencyAt(share))
                crossings << QObject::tr("%1% at %2 lp/mm").arg(100 * share).arg(formatNumber(*frequency, 3));
        }
        const QString source =
            curve.edge ? QObject::tr("Edge of “%1”").arg(toQt(*curve.edge).simplified().left(40)) : QObject::tr("Bars");
        if (!crossings.empty() || curve.edge)
            parts << QString("%1: %2.").arg(source,
                                            crossings.empty() ? QObject::tr("above 50%") : crossings.join(", "));
    }
    return parts.join(' ');
}

QString remarkOnTruth(const MeasureState& state) {
    const auto hasTruth = [](const app::Reading& reading) { return reading.trueMean.has_value(); };
    return state.editor().scene().exposure.spectrum.type > app::SpectrumType::Monochromatic &&
                   std::ranges::any_of(state.readings(), hasTruth)
               ? QObject::tr(" True values are for the reference energy, so the error includes beam hardening.")
               : QString();
}

}  // namespace

MeasurePanes::MeasurePanes(QMainWindow& window, const Parts& parts, DesignPanes& design, LearnPanes& learn,
                           FigureActions& figures)
    : QObject(&window),
      window_(window),
      parts_(parts),
      state_(parts.state),
      design_(design),
      learn_(learn),
      menu_(new QMenu(tr("&Measure"), &window)),
      table_(new MeasureTable(parts.state)) {
    addLayers();
    addTools();
    addActions();
    QAction* close = makeAction(this, tr("Close"), {}, "close");
    dock_ = new Dock(tr("Measurements"), "measurements", makeContent(),
                     makeTools(dockButtons_ << figures.makeShortcutTo("curve") << close));
    connect(close, &QAction::triggered, dock_, &QWidget::hide);
    window.addDockWidget(Qt::BottomDockWidgetArea, dock_);
    dock_->hide();
    learn.setMeasurementsDock(dock_);

    const auto figure = [this] {
        Figure made = figureOfPlot(state_.showsMtf() ? tr("MTF") : tr("Measured profile"), "curve", *plot_, [this] {
            QStringList columns{state_.showsMtf() ? "lp_per_mm" : "distance_mm"};
            for (const Curve& curve : plot_->plot().curves) columns << curve.name.toLower();
            return columns;
        });
        made.metadata = [this] {
            return app::Metadata(state_.editor().scene(), state_.showsMtf() ? "mtf" : "profile")
                .ofSections(state_.editor().crosshair().pointMm());
        };
        return made;
    };
    figures.add(plot_, "curve", figure, [this] { return plot_->isVisible() && !plot_->plot().curves.empty(); });
    // A region's caption would give a prediction away.
    connect(&learn, &LearnPanes::staged, this,
            [this](const app::Step& step) { state_.setDrawn(std::ranges::count(step.panes, app::Pane::Table) > 0); });
    connect(table_, &MeasureTable::chosen, this, [this](std::size_t index) { goTo(state_.measurements()[index].on); });
    // Once the drag that makes one has ended, since the dock takes room from its picture.
    connect(&state_, &MeasureState::toolChanged, this, [this] {
        if (state_.tool() == Tool::Select && state_.selected() &&
            app::needsValues(state_.measurements()[state_.selected().value_or(0)]))
            showDock();
    });
    connect(&state_.editor(), &Editor::sceneReplaced, this, [this] {
        if (!state_.editor().showsLesson()) state_.measurements().empty() ? dock_->hide() : showDock();
    });
}

void MeasurePanes::addLayers() {
    using Sight = MeasuredPicture::Sight;
    ViewState& view = parts_.view;
    DetectorView& detector = design_.detectorView();
    const auto sightOfDetector = [&view, &detector] {
        const QPointF origin = view.pixelOf({0, 0}), unit = view.pixelOf({1, 1}) - origin,
                      corner = origin + detector.canvas().topLeft();
        return Sight{
            {app::PictureKind::Detector}, detector.canvas(), {unit.x(), 0, 0, unit.y(), corner.x(), corner.y()}};
    };
    new MeasureLayer(state_, {&detector, sightOfDetector, [&view] { return view.greyWindow(); },
                              [&view](const app::GreyWindow& window) { view.set(&Look::manualWindow, window); }});

    SliceState& slices = parts_.slices;
    for (int normal = 0; normal < 3; ++normal) {
        const auto sight = [&slices, normal, &pane = design_.sliceView(normal)] {
            const QRect frame = pane.canvas();
            const app::SliceGrid grid = slices.gridOf(normal, frame.size());
            const double perMm = 1 / grid.pixelMm;
            return Sight{{app::PictureKind::Slice, normal, grid.plane.placeMm},
                         frame,
                         {perMm, 0, 0, -perMm, frame.left() - grid.leftMm * perMm, frame.top() + grid.topMm * perMm}};
        };
        new MeasureLayer(state_, {&design_.sliceView(normal), sight, [&slices] { return slices.colourScale().window; },
                                  [&slices](const app::GreyWindow& window) { slices.setWindow(window); }});
    }

    ReconstructionState& result = parts_.reconstruction;
    const auto sightOfResult = [&result, &pane = learn_.reconstructionView()]() -> std::optional<Sight> {
        if (result.slice() == nullptr) return std::nullopt;
        const auto [frame, map] = pane.mainFrame();
        const app::SlicePlane& plane = result.slice()->grid.plane;
        return Sight{
            {result.choices().shown == SliceShown::Truth ? app::PictureKind::Slice : app::PictureKind::Reconstruction,
             plane.normal, plane.placeMm},
            frame,
            map};
    };
    new MeasureLayer(state_,
                     {&learn_.reconstructionView(), sightOfResult, [&result] { return result.scales()[1].window; },
                      [&result](const app::GreyWindow& window) { result.setWindow(window); }});
}

void MeasurePanes::addTools() {
    auto* group = new QActionGroup(this);
    for (const auto& [text, icon, key] : {std::tuple(tr("&Select and Move"), "pointer", Qt::Key_V),
                                          {tr("&Level and Width"), "level", Qt::Key_W},
                                          {tr("&Ruler"), "ruler", Qt::Key_R},
                                          {tr("&Angle"), "angle", Qt::Key_A},
                                          {tr("&Profile along a Line"), "profile", Qt::Key_P},
                                          {tr("R&ound Region"), "circle", Qt::Key_C},
                                          {tr("Rectan&gular Region"), "rectangle", Qt::Key_B}}) {
        const auto tool = static_cast<Tool>(group->actions().size());
        QAction* action = group->addAction(makeAction(this, text, {Qt::SHIFT | key}, icon));
        action->setCheckable(true);
        action->setIconVisibleInMenu(false);
        connect(action, &QAction::triggered, this, [this, tool] {
            state_.select(std::nullopt);
            state_.setTool(tool);
        });
    }
    group->actions().constFirst()->setChecked(true);
    connect(&state_, &MeasureState::toolChanged, group,
            [this, group] { group->actions().at(static_cast<int>(state_.tool()))->setChecked(true); });
    menu_->addActions(group->actions());
    menu_->addSeparator();
    buttons_ = group->actions();
}

void MeasurePanes::addActions() {
    const auto add = [&](const QString& text, const QString& icon, const std::function<void()>& act,
                         const std::function<bool()>& allowed = {}) {
        QAction* action = makeAction(this, text, {}, icon);
        menu_->addAction(action);
        connect(action, &QAction::triggered, this, act);
        if (!allowed) return action;
        const auto follow = [action, allowed] { action->setEnabled(allowed()); };
        connect(&state_, &MeasureState::selectionChanged, action, follow);
        connect(&state_, &MeasureState::readingsChanged, action, follow);
        follow();
        return action;
    };
    QAction* inserts = add(tr("Measure Every &Insert"), "table", [this] { measureInserts(); });
    inserts->setIconText(tr("Measure Inserts"));
    inserts->setToolTip(tr("Measure every insert against its true value"));
    QAction* mtf = add(tr("Plot the &MTF"), "mtf", [this] {
        state_.setShowsMtf(!state_.showsMtf());
        if (state_.showsMtf()) showDock();
    });
    mtf->setCheckable(true);
    mtf->setIconVisibleInMenu(false);
    mtf->setIconText(tr("MTF"));
    mtf->setToolTip(tr("Plot the MTF, from the selected shape's edge or the best one, and from any bars"));
    connect(&state_, &MeasureState::readingsChanged, mtf, [this, mtf] { mtf->setChecked(state_.showsMtf()); });
    buttons_ << nullptr << inserts << mtf;
    menu_->addSeparator();

    const auto hasAny = [this] { return !state_.measurements().empty(); };
    const auto makeBackground = [this] {
        app::Measurements all = state_.measurements();
        const app::Measurement& chosen = all.at(state_.selected().value_or(0));
        for (app::Measurement& one : all) one.isBackground = one.on == chosen.on ? &one == &chosen : one.isBackground;
        state_.editor().document().setMeasurements(std::move(all), tr("Choose the Background"));
    };
    QAction* background = add(tr("Use as the &Background"), {}, makeBackground, [this] {
        return state_.selected() && state_.measurements()[state_.selected().value_or(0)].isRegion();
    });
    background->setIconText(tr("Background"));
    background->setToolTip(tr("Take the other regions' contrast-to-noise against this one"));
    QAction* copy = add(
        tr("&Copy the Table"), {},
        [this] {
            QApplication::clipboard()->setText(table_->text());
            Q_EMIT done(state_.isSettled() ? tr("Copied the table")
                                           : tr("Copied the table, whose values are not up to date yet"));
        },
        hasAny);
    copy->setIconText(tr("Copy"));
    QAction* remove = add(
        tr("&Delete the Measurement"), "delete", [this] { state_.remove(table_->selectedRows()); },
        [this] { return state_.selected().has_value(); });
    add(
        tr("Delete All M&easurements"), {},
        [this] { state_.remove(app::indicesFrom(0, state_.measurements().size())); }, hasAny);
    QAction* hide = add(tr("&Hide the Measurements"), {}, [this] { state_.setDrawn(!state_.isDrawn()); });
    hide->setCheckable(true);
    hide->setIconText(tr("Hide"));
    hide->setToolTip(tr("Take the lines and regions off the pictures, and keep them in the table"));
    connect(&state_, &MeasureState::selectionChanged, hide, [this, hide] { hide->setChecked(!state_.isDrawn()); });
    menu_->addSeparator();
    Editor& editor = state_.editor();
    QAction* unit = add(tr("Show CT &Numbers"), {}, [&editor] { editor.setShowsHu(!editor.showsHu()); });
    unit->setCheckable(true);
    unit->setIconText(tr("HU"));
    connect(&editor, &Editor::sceneChanged, unit, [&editor, unit] { unit->setChecked(editor.showsHu()); });
    addCtWindows(menu_->addMenu(tr("Grey &Window of the Slices")),
                 [this](const std::optional<app::GreyWindow>& window) {
                     parts_.slices.setWindow(window);
                     parts_.reconstruction.setWindow(window);
                 });
    dockButtons_ = {unit, hide, background, copy, remove};
}

QWidget* MeasurePanes::makeContent() {
    QLabel* remark = makeLabel();
    remark->setObjectName("measurement remark");
    remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(10, 0, 10, 4);
    grid->setVerticalSpacing(2);
    grid->addWidget(table_, 0, 0);
    grid->addWidget(plot_, 0, 1);
    grid->addWidget(remark, 1, 0, 1, 2);
    grid->setRowMinimumHeight(0, 5 * content->fontMetrics().height());
    const auto show = [this, remark, grid] {
        const Plot shown = plot();
        const bool hasPlot = state_.showsMtf() || !shown.title.isEmpty();
        const bool hasTable = !state_.measurements().empty() || !hasPlot;
        plot_->display(shown);
        plot_->setVisible(hasPlot);
        table_->setVisible(hasTable);
        grid->setColumnStretch(0, hasTable ? 1 : 0);
        grid->setColumnStretch(1, hasPlot ? 1 : 0);
        const QString text = !state_.isSettled() ? tr("Measuring…")
                             : state_.measurements().empty() && !hasPlot
                                 ? tr("Choose a tool in the Measure menu, and drag on a picture.")
                                 : (summaryOf(state_.mtf()) + " " + state_.trouble() + remarkOnTruth(state_)).trimmed();
        remark->setText(text);
        remark->setToolTip(text.isEmpty() ? "" : plainToolTip(text));
    };
    connect(&state_, &MeasureState::readingsChanged, content, show);
    connect(&state_, &MeasureState::selectionChanged, content, show);
    connect(&state_.editor(), &Editor::sceneChanged, content, show);
    return content;
}

/// The MTF, or else the selected profile, or else the last.
Plot MeasurePanes::plot() const {
    if (state_.showsMtf()) {
        Plot plot = plotOfMtf(state_.mtf());
        plot.whyEmpty = state_.isSettled() ? state_.trouble() : tr("Reconstructing…");
        return plot;
    }
    std::optional<std::size_t> chosen;
    for (std::size_t index = 0; index < state_.measurements().size(); ++index) {
        if (state_.measurements()[index].type == app::MeasurementType::Profile &&
            (!chosen || chosen != state_.selected()))
            chosen = index;
    }
    if (!chosen) return {};
    const app::Measurement& line = state_.measurements()[*chosen];
    const app::Reading reading = state_.readings()[*chosen];
    const bool onDetector = line.on.kind == app::PictureKind::Detector;
    const bool inHu = !onDetector && state_.editor().showsHu();
    Plot plot{0, std::max(reading.lengthMm.value_or(0), 1e-6),
              tr("Along “%1” (mm)").arg(toQt(line.name).simplified().left(30)),
              onDetector ? tr("Line integral")
              : inHu     ? tr("HU")
                         : tr("Density")};
    if (!reading.profile.empty())
        plot.curves = {
            {samplesOf(reading.profile, inHu), QGuiApplication::palette().color(QPalette::Link), tr("Measured")}};
    if (!reading.trueProfile.empty())
        plot.curves.push_back({samplesOf(reading.trueProfile, inHu), selectionColour.darker(120), tr("Truth")});
    return plot;
}

void MeasurePanes::measureInserts() {
    TextField::commitFocused();
    try {
        const app::InsertRegions found =
            computeWhileDrawing([scene = state_.editor().scene()] { return app::regionsOfInserts(scene); });
        app::Measurements all = state_.measurements();
        app::mergeMeasurements(all, found.regions);
        state_.editor().document().setMeasurements(std::move(all), tr("Measure Every Insert"));
        state_.editor().selection().select({});
        showDock();
        goTo(found.regions.front().on);
        if (found.leftOut > 0)
            Q_EMIT done(tr("%L1 shapes have no region: they are too thin, such as bars, or past the limit.")
                            .arg(found.leftOut));
    } catch (const app::InputError& error) {
        showMessage(&window_, QMessageBox::Warning, tr("Nothing was measured."), sentenceOf(error));
    }
}

void MeasurePanes::showDock() {
    if (!dock_->isHidden()) return;
    dock_->show();
    window_.resizeDocks({dock_}, {window_.height() * 27 / 100}, Qt::Vertical);
}

void MeasurePanes::goTo(const app::PicturePlace& place) {
    QDockWidget* dock =
        place.kind == app::PictureKind::Reconstruction
            ? learn_.reconstructionDock()
            : design_.dock(place.kind == app::PictureKind::Slice ? DesignPanes::Slices : DesignPanes::Detector);
    if (place.kind != app::PictureKind::Detector) state_.editor().crosshair().moveTo(place.across, place.placeMm);
    if (place.kind == app::PictureKind::Reconstruction) {
        SliceChoices choices = parts_.reconstruction.choices();
        choices.across = place.across;
        parts_.reconstruction.choose(choices);
    }
    dock->raise();
}

QString MeasurePanes::hint() const {
    const std::array hints{tr("Drag a shape to move it, or the source to turn the gantry."),
                           tr("Drag on a picture: sideways for the width, up and down for the level."),
                           tr("Drag on a picture, from end to end."),
                           tr("Drag on a picture from the vertex, and then move either arm."),
                           tr("Drag on a picture, from end to end."),
                           tr("Drag on a picture, from the centre outward."),
                           tr("Drag on a picture, from corner to corner.")};
    return hints.at(static_cast<std::size_t>(state_.tool()));
}

}  // namespace phantomscope::ui
