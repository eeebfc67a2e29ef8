#include "ui/learn/learn_panes.h"

#include <QApplication>

#include "ui/design/figures/pane_figures.h"
#include "ui/widgets/dock.h"

namespace phantomscope::ui {

LearnPanes::LearnPanes(QMainWindow& window, const Parts& parts, DesignPanes& design, QList<QDockWidget*> otherDocks,
                       FigureActions& figures)
    : QObject(&window),
      window_(window),
      editor_(parts.editor),
      view_(parts.view),
      design_(design),
      otherDocks_(std::move(otherDocks)),
      menu_(new QMenu(tr("&Learn"), &window)),
      course_(parts.course),
      reconstruction_(parts.reconstruction),
      ray_(new RayPane(parts.editor, parts.view)),
      sinogram_(new SinogramPane(parts.editor, parts.view, parts.backend)) {
    const auto situation = [this] {
        return app::Situation{editor_.scene(),
                              editor_.gantry().position(),
                              {view_.cursor().x(), view_.cursor().y()},
                              reconstruction_.choices().how()};
    };
    auto* homework = new HomeworkActions(course_, parts.files, &window);
    panel_ = new LessonPanel(
        editor_, course_, *homework, situation, [this] { return pictureOfPanes(); }, menu_);
    menu_->addSeparator();
    homework->addTo(menu_);
    connect(homework, &HomeworkActions::done, this, &LearnPanes::done);
    menu_->addSeparator();
    menu_->addAction(ray_->sliceAction());
    menu_->addSeparator();
    slice_ = new ReconstructionPane(editor_, reconstruction_, menu_, design.fitScannerAction());
    docks_ = {new Dock(tr("Lessons"), "lessons", panel_),
              new Dock(tr("One ray"), "ray", ray_,
                       makeTools({ray_->sliceAction(), figures.makeShortcutTo("ray")}, ray_->tools())),
              new Dock(tr("Sinogram"), "sinogram", sinogram_,
                       makeTools({figures.makeShortcutTo("sinogram")}, sinogram_->tools())),
              new Dock(tr("Reconstruction"), "reconstruction", slice_,
                       makeTools({figures.makeShortcutTo("reconstruction")}, slice_->tools()))};
    for (const DockIndex index : {Ray, Sinogram, Reconstruction}) static_cast<Dock*>(docks_[index])->hideWhenCovered();
    addFigures(figures);
    connect(docks_[Reconstruction]->toggleViewAction(), &QAction::triggered, this, [this](bool shown) {
        if (shown && docks_[Reconstruction]->parentWidget() == &window_)
            window_.resizeDocks({docks_[Reconstruction]}, {window_.width() * 2 / 5}, Qt::Horizontal);
    });

    for (const WatchedPane* pane : std::initializer_list<WatchedPane*>{ray_, sinogram_, slice_}) {
        connect(pane, &WatchedPane::refused, this, &LearnPanes::done);
        connect(pane, &WatchedPane::shownChanged, this, &LearnPanes::markRay);
    }
    connect(&view_, &ViewState::cursorChanged, this, &LearnPanes::markRay);
    connect(&editor_.gantry(), &Gantry::moved, this, &LearnPanes::markRay);
    connect(&editor_, &Editor::sceneChanged, this, &LearnPanes::markRay);
    connect(panel_, &LessonPanel::listWanted, this, [this] {
        Q_EMIT wanted();
        docks_[Lessons]->show();
    });
    connect(&course_, &Course::stepChanged, this, &LearnPanes::followCourse);
    connect(&course_, &Course::told, this, &LearnPanes::done);
    // Opening a scene closes the lesson.
    connect(&editor_, &Editor::documentSwitched, this, [this] {
        if (inLesson_ && !editor_.showsLesson()) course_.close();
    });
}

void LearnPanes::addFigures(FigureActions& figures) {
    const auto figureOfRay = [this] {
        Figure figure = figureOfPlot(tr("Density along the ray"), "ray", ray_->plot(), [] {
            return QStringList{"distance_mm", "density"};
        });
        figure.metadata = [this] { return metadataOfView(view_); };
        return figure;
    };
    figures.add(ray_, "ray", figureOfRay, [this] { return ray_->isShown(); });
    figures.add(
        sinogram_, "sinogram", [this] { return sinogram_->figure(); },
        [this] { return sinogram_->isShown() && sinogram_->hasPicture(); });
    figures.add(
        &slice_->view(), "reconstruction", [this] { return slice_->view().figure(); },
        [this] { return slice_->isShown() && reconstruction_.slice() != nullptr; },
        [this] { return reconstruction_.isSettled(); });
}

void LearnPanes::markRay() {
    // A step on the cone angle draws the ray that it asks about.
    const app::Step* step = inLesson_ ? course_.step() : nullptr;
    if (step != nullptr && step->task.measure.kind->name == "cone-angle" &&
        step->task.measure.shape < editor_.shapes().size()) {
        const app::Measure& measure = step->task.measure;
        const gpu::Vec3 pointMm =
            app::vectorOf(measure.shape ? editor_.shapes()[*measure.shape].centerMm : measure.pointMm);
        const gpu::Pose pose = editor_.gantry().pose();
        if (const auto shadow = app::shadowOf(pose, view_.detector(), pointMm))
            return editor_.markedRay().mark(rayTo(view_, *shadow));
    }
    editor_.markedRay().mark(ray_->isShown() || sinogram_->isShown() ? std::optional(probedRay(view_)) : std::nullopt);
}

void LearnPanes::setLook(app::Quantity quantity, bool profile) {
    view_.set(&Look::quantity, quantity);
    view_.set(&Look::profile, profile);
}

void LearnPanes::setActive(bool active) {
    if (std::exchange(active_, active) == active) return;
    view_.setKeepsChosenCell(active);
    if (active) {
        ownLook_ = view_.look();
        // The detector shares its room here.
        setLook(ownLook_.quantity, false);
        if (course_.step() != nullptr) stage(*course_.step());
        return;
    }
    if (inLesson_) leaveLesson();
    setLook(ownLook_.quantity, ownLook_.profile);
}

bool LearnPanes::leaveLesson() {
    const bool wasInLesson = std::exchange(inLesson_, false);
    if (wasInLesson) {
        editor_.setShowsHu(ownChoiceOfHu_);
        view_.set(&Look::colourMap, ownLook_.colourMap);
    }
    editor_.closeLessonScene();
    panel_->rebuild();
    reconstruction_.choose({});
    return wasInLesson;
}

QImage LearnPanes::pictureOfPanes() const {
    QRect room = window_.centralWidget()->geometry();
    for (const QDockWidget* dock : design_.docks() + QList{measurements_}) {
        if (dock->isVisible() && dock->parentWidget() == &window_ && !dock->isFloating()) room |= dock->geometry();
    }
    const QImage picture = window_.grab(room).toImage();
    constexpr int mostPixels = 1100;
    return picture.width() > mostPixels ? picture.scaledToWidth(mostPixels, Qt::SmoothTransformation) : picture;
}

void LearnPanes::followCourse() {
    if (course_.step() == nullptr) {
        if (!leaveLesson()) return;
        setLook(ownLook_.quantity, false);
        Q_EMIT lessonEnded();
        return;
    }
    if (!active_) {
        Q_EMIT wanted();
        return;
    }
    Q_EMIT lessonAboutToStart();
    stage(*course_.step());
}

void LearnPanes::stage(const app::Step& step) {
    TextField::commitFocused();
    if (!std::exchange(inLesson_, true)) {
        ownChoiceOfHu_ = editor_.choiceOfHu();
        ownLook_.colourMap = view_.look().colourMap;
    }
    const app::StepView& view = step.view;
    editor_.showLessonScene(*step.scene);
    editor_.setShowsHu(view.inHu);
    if (view.selected) editor_.selection().select({*view.selected});
    editor_.crosshair().moveTo(app::vectorOf(view.crosshairMm));
    step.scene->scanner.trajectory.isList() ? editor_.gantry().setView(view.position.view)
                                            : editor_.gantry().setAngle(view.position.angleDeg);
    view_.chooseCell({view.cell[0], view.cell[1]});
    setLook(view.quantity, std::ranges::count(step.panes, app::Pane::Profile) > 0);
    view_.set(&Look::manualWindow, view.detectorWindow);
    view_.set(&Look::colourMap, 0);  // Lessons speak of bright and dark.
    reconstruction_.choose({view.across,
                            view.how.filter,
                            view.viewByView,
                            false,
                            {},
                            view.reconstructionWindow,
                            view.shown,
                            view.how.method,
                            view.how.iterations,
                            view.showsNotes});
    const app::SlicePlane plane{view.across};
    const QPointF centerMm =
        view.zoom == 1 ? QPointF() : QPointF(view.crosshairMm.at(plane.across()), view.crosshairMm.at(plane.up()));
    reconstruction_.look({reconstruction_.sight().pixels, centerMm, view.zoom});
    panel_->rebuild();
    arrange();
    Q_EMIT staged(step);
    design_.space().look(static_cast<SpaceView::Sight>(view.camera));
}

void LearnPanes::lendReconstruction(bool toCheck) {
    QDockWidget* dock = docks_[Reconstruction];
    QMainWindow* host = toCheck ? &window_ : design_.centre();
    if (dock->parentWidget() == host) return;
    dock->hide();
    if (auto* former = qobject_cast<QMainWindow*>(dock->parentWidget())) former->removeDockWidget(dock);
    host->addDockWidget(toCheck ? Qt::LeftDockWidgetArea : Qt::TopDockWidgetArea, dock,
                        toCheck ? Qt::Horizontal : Qt::Vertical);
    dock->hide();
}

void LearnPanes::showReconstructionBehindDetector() {
    QDockWidget* detector = design_.dock(DesignPanes::Detector);
    design_.centre()->tabifyDockWidget(detector, docks_[Reconstruction]);
    docks_[Reconstruction]->show();
    detector->raise();
}

void LearnPanes::putAway() {
    for (QDockWidget* dock : docks_) dock->hide();
    for (QDockWidget* dock : docks_) {
        if (dock->parentWidget() != nullptr) dock->setFloating(false);
        dock == docks_[Lessons] ? window_.addDockWidget(Qt::LeftDockWidgetArea, dock)
                                : design_.centre()->addDockWidget(Qt::TopDockWidgetArea, dock, Qt::Vertical);
    }
}

void LearnPanes::arrange() {
    using app::Pane;
    const std::vector<Pane> panes =
        inLesson_ ? course_.step()->panes : std::vector{Pane::Detector, Pane::Space,    Pane::Slices,
                                                        Pane::Ray,      Pane::Sinogram, Pane::Reconstruction};
    const auto among = [&](std::initializer_list<std::pair<Pane, QDockWidget*>> candidates) {
        QList<QDockWidget*> chosen;
        for (const auto& [pane, dock] : candidates) {
            if (std::ranges::count(panes, pane) > 0 && !chosen.contains(dock)) chosen << dock;
        }
        return chosen;
    };
    const int lessonsWidth = docks_[Lessons]->isVisible() && inLesson_ ? docks_[Lessons]->width() : 0;
    lendReconstruction(false);
    // While they move, since the window would grow to fit any arrangement on the way.
    for (QDockWidget* dock : otherDocks_ + design_.docks() + docks_.mid(Ray) + QList{measurements_}) dock->hide();
    design_.arrange();
    if (!docks_[Lessons]->isFloating() || !inLesson_) window_.addDockWidget(Qt::LeftDockWidgetArea, docks_[Lessons]);
    if (!inLesson_) docks_[Lessons]->setFloating(false);
    docks_[Lessons]->show();
    QDockWidget* detector = design_.dock(DesignPanes::Detector);
    const QList<QDockWidget*> views =
        among({{Pane::Space, design_.dock(DesignPanes::Space)}, {Pane::Slices, design_.dock(DesignPanes::Slices)}});
    const QList<QDockWidget*> forms = among({{Pane::Phantom, design_.dock(DesignPanes::Phantom)},
                                             {Pane::Shape, design_.dock(DesignPanes::Shape)},
                                             {Pane::Scanner, design_.dock(DesignPanes::Scanner)},
                                             {Pane::Scanner, design_.dock(DesignPanes::Beam)},
                                             {Pane::Beam, design_.dock(DesignPanes::Beam)}});
    // Two single pictures are larger side by side, if nothing else wants the width.
    const bool abreast =
        inLesson_ && views.empty() && forms.empty() && course_.step()->view.shown != SliceShown::Together;
    arrangeCentre(among({{Pane::Detector, detector},
                         {Pane::Profile, detector},
                         {Pane::Ray, docks_[Ray]},
                         {Pane::Sinogram, docks_[Sinogram]},
                         {Pane::Reconstruction, docks_[Reconstruction]}}),
                  abreast ? Qt::Horizontal : Qt::Vertical);
    arrangeSide(views, forms);
    if (std::ranges::count(panes, Pane::Table) > 0) {
        measurements_->show();
        const auto rows = static_cast<int>(std::min<std::size_t>(editor_.scene().measurements.size(), 5));
        window_.resizeDocks({measurements_}, {(rows + 4) * window_.fontMetrics().height() * 4 / 3}, Qt::Vertical);
    }
    const int line = window_.fontMetrics().height();
    window_.resizeDocks({docks_[Lessons]},
                        {std::max({lessonsWidth, std::min(23 * line, window_.width() / 3), window_.width() / 6})},
                        Qt::Horizontal);
    panel_->takeFocus();
}

/// In two rows at most: the detector with the reconstruction behind it, above the ray with the sinogram behind it.
void LearnPanes::arrangeCentre(QList<QDockWidget*> shown, Qt::Orientation orientation) {
    QMainWindow* centre = design_.centre();
    QDockWidget* detector = design_.dock(DesignPanes::Detector);
    if (shown.empty()) shown << detector;
    for (QDockWidget* dock : QList{detector} + docks_.mid(Ray)) {
        if (dock->isFloating()) dock->setFloating(false);
        centre->removeDockWidget(dock);
    }
    for (QDockWidget* dock : QList{detector} + docks_.mid(Ray)) {
        centre->addDockWidget(Qt::TopDockWidgetArea, dock, orientation);
    }
    const QList<QDockWidget*> all = shown;
    const auto stack = [&](QDockWidget* front, QDockWidget* behind) {
        if (shown.size() <= 2 || !shown.contains(front) || !shown.removeOne(behind)) return;
        centre->tabifyDockWidget(front, behind);
    };
    stack(docks_[Ray], docks_[Sinogram]);
    stack(detector, docks_[Reconstruction]);
    for (QDockWidget* dock : all) dock->show();
    for (QDockWidget* dock : shown) dock->raise();
    if (shown.size() < 2) return;
    if (orientation == Qt::Horizontal)
        return centre->resizeDocks(shown, {window_.width(), window_.width()}, orientation);
    const int share = shown.back() == docks_[Reconstruction] ? 45 : 60;
    centre->resizeDocks(shown, {window_.height() * share / 100, window_.height() * (100 - share) / 100}, Qt::Vertical);
}

/// The views above one another, and under them the forms as tabs.
void LearnPanes::arrangeSide(const QList<QDockWidget*>& views, const QList<QDockWidget*>& forms) {
    for (QDockWidget* form : forms) {
        form == forms.front() ? window_.addDockWidget(Qt::RightDockWidgetArea, form)
                              : window_.tabifyDockWidget(forms.front(), form);
    }
    for (QDockWidget* dock : views + forms) dock->show();
    const QList<QDockWidget*> rows = views + forms.mid(0, 1);
    if (rows.empty()) return;
    rows.back()->raise();
    QList<int> heights(rows.size(), window_.height());
    if (rows.front() == design_.dock(DesignPanes::Space)) heights.front() = window_.height() * 3 / 4;
    window_.resizeDocks(rows, heights, Qt::Vertical);
    window_.resizeDocks({rows.front()},
                        {window_.width() * (inLesson_ && course_.step()->panes.size() <= 2 ? 36 : 27) / 100},
                        Qt::Horizontal);
}

}  // namespace phantomscope::ui
