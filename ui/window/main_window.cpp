#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>

#include "ui/design/exchange/convert_dialog.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/window/animation_dialog.h"
#include "ui/window/help.h"
#include "ui/window/projections_dialog.h"
#include "ui/window/volume_dialog.h"

namespace phantomscope::ui {
namespace {

Theme savedTheme() {
    return static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

}  // namespace

MainWindow::MainWindow(WindowState& state, app::Scene scene, const QString& source, const DocumentFiles::Paths& imports)
    : state_(state) {
    applyTheme(savedTheme());
    setWindowIcon(themedIcon("phantomscope"));
    setContextMenuPolicy(Qt::NoContextMenu);
    setAcceptDrops(true);
    setAnimated(false);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    // Panes that do not fit are squeezed. Qt would make the window larger than the screen.
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    setMinimumSize(QSize(800, 500).boundedTo(screen()->availableSize()));
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    auto* shapes = new ShapeActions(state_.editor, this);
    auto* figures = new FigureActions(state_.editor, state_.files, state_.live, this);
    auto* viewMenu = new QMenu(tr("&View"), this);
    const QList<QAction*> zooms = makeZoomActions(this, [this]() -> DetectorFrame& {
        if (workspaces_->current() == Workspace::Check) return state_.check;
        return state_.view;
    });
    viewMenu->addActions(zooms);
    viewMenu->addSeparator();
    design_ = new DesignPanes(*this, state_.editor, state_.view, state_.slices, *shapes, *figures, viewMenu, zooms);
    connect(&design_->beam(), &BeamPanel::fileRead, this,
            [this](const QString& path) { state_.files.addImports({path.toStdString()}); });
    check_ = new CheckPanes(*this, state_.check, state_.view, *figures, zooms);
    learn_ = new LearnPanes(
        *this, {state_.editor, state_.view, state_.course, state_.reconstruction, state_.backend, state_.files},
        *design_, check_->docks(), *figures);
    measure_ = new MeasurePanes(*this, {state_.measure, state_.view, state_.slices, state_.reconstruction}, *design_,
                                *learn_, *figures);
    workspaces_ = new Workspaces(*this, *design_, *check_, *learn_, measure_->dock());
    status_ = new StatusBar(state_.view);
    export_ = new ExportProgress;
    setStatusBar(status_);
    status_->insertPermanentWidget(1, export_);

    angle_ = new AngleBar(state_.editor);
    auto* bottom = new QToolBar(tr("Angle"));
    bottom->setObjectName("angle bar");
    bottom->setMovable(false);
    bottom->addWidget(angle_);
    addToolBar(Qt::BottomToolBarArea, bottom);

    tools_ = addToolBar(tr("Tools"));
    addFileMenu(*figures);
    addEditMenu(*shapes, *figures);
    fillToolbar(*shapes);
    addGallery();
    const ScannerActions& scanner = design_->scannerActions();
    angle_->menu()->addSeparator();
    angle_->menu()->addActions({scanner.presets()->menuAction(), scanner.paths()->menuAction(), scanner.fit()});
    connect(&scanner, &ScannerActions::done, status_, &StatusBar::notify);
    connect(measure_, &MeasurePanes::done, status_, &StatusBar::notify);
    for (QMenu* menu : {shapes->menu(), angle_->menu(), viewMenu, measure_->menu(), check_->menu(), learn_->menu()})
        menuBar()->addMenu(menu);
    addPresenter(*bottom);
    addWindowMenu();
    menuBar()->addMenu(makeHelpMenu(this));
    addWorkspaceSwitch();
    // Keys for the panes that Check hides must not change them unseen.
    connect(workspaces_, &Workspaces::changed, viewMenu, [this, viewMenu, zooms] {
        for (QAction* action : viewMenu->actions()) {
            const bool shared = zooms.contains(action) || action->property(DetectorPane::alsoInCheck).toBool();
            action->setEnabled(shared || workspaces_->current() != Workspace::Check);
        }
    });

    connect(angle_, &AngleBar::refused, status_, &StatusBar::notify);
    connect(&state_.course, &Course::stepChanged, angle_, &AngleBar::stop);
    connect(&state_.editor, &Editor::documentSwitched, angle_, &AngleBar::stop);
    connect(design_, &DesignPanes::refused, status_, &StatusBar::notify);
    connect(check_, &CheckPanes::done, status_, &StatusBar::notify);
    connect(files_, &FileActions::stackChosen, check_, &CheckPanes::open);
    connect(learn_, &LearnPanes::done, status_, &StatusBar::notify);
    connect(files_, &FileActions::lessonChosen, learn_, &LearnPanes::open);
    connect(shapes, &ShapeActions::done, status_, &StatusBar::notify);
    connect(figures, &FigureActions::done, status_, &StatusBar::notify);
    connect(files_, &FileActions::done, status_, &StatusBar::notify);
    connect(&state_.recovery, &Recovery::failed, status_, &StatusBar::notify);
    connect(export_, &ExportProgress::finished, status_, &StatusBar::notify);
    connect(&state_.editor.ownDocument(), &Document::fileStateChanged, this, &MainWindow::showTitle);
    connect(&state_.editor, &Editor::documentSwitched, this, &MainWindow::showTitle);
    connect(&state_.editor, &Editor::sceneReplaced, this, &MainWindow::showTitle);
    connect(&state_.editor.ownDocument().history(), &QUndoStack::indexChanged, this, &MainWindow::showTitle);
    connect(&state_.editor.ownDocument().history(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);

    const QSize room = screen()->availableSize();
    const QSize wanted = QSize(1366, 768).expandedTo(room * 0.8);
    resize(wanted.boundedTo(room));
    restoreSettings(wanted.width() >= room.width() || wanted.height() + 60 >= room.height());
    files_->adopt(std::move(scene), source, imports);
    design_->takeFocus();
}

void MainWindow::addFileMenu(FigureActions& figures) {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    tools_->addAction(menu->addAction(themedIcon("gallery"), tr("&Gallery"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, this,
                                      [this] { gallery_->present(); }));
    files_ = new FileActions(state_.editor, state_.files, this, menu);
    menu->addSeparator();
    tools_->addActions(files_->buttons());
    menu->addAction(figures.exportAction());
    menu->addAction(tr("Export Ani&mation…"), this, [this, &figures] {
        TextField::commitFocused();
        angle_->stop();
        if (figures.waitForCurrent())
            status_->notify(askForAnimation(
                state_, figures.figures(), [this] { return isSettled(); }, this));
    });
    const auto exportProjections = [this](bool wholeScan) {
        startExport([&] {
            return askForProjections(state_.editor, state_.files, wholeScan, state_.view.look().quantity, this);
        });
    };
    const auto exportVolume = [this] {
        startExport([this] { return askForVolume(state_.reconstruction, state_.files, state_.backend, this); });
    };
    for (QAction* action :
         {menu->addAction(tr("Export &View…"), Qt::CTRL | Qt::Key_E, this,
                          [exportProjections] { exportProjections(false); }),
          menu->addAction(tr("&Export Scan…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                          [exportProjections] { exportProjections(true); }),
          exportVolume_ = menu->addAction(themedIcon("volume"), tr("Export Volume or &DICOM…"), this, exportVolume)}) {
        connect(export_, &ExportProgress::runningChanged, action, &QAction::setDisabled);
    }
    menu->addAction(tr("Export for Another &Tool…"), this, [this] {
        TextField::commitFocused();
        status_->notify(askToConvert(state_.editor, state_.files, this));
    });
    menu->addActions(export_->actions());
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu(ShapeActions& shapes, FigureActions& figures) {
    QAction* undo = state_.editor.histories().createUndoAction(this, tr("&Undo"));
    undo->setShortcuts(QKeySequence::Undo);
    undo->setIcon(themedIcon("undo"));
    QAction* redo = state_.editor.histories().createRedoAction(this, tr("&Redo"));
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    redo->setIcon(themedIcon("redo"));
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    menu->addActions({undo, redo});
    tools_->addSeparator();
    tools_->addActions({undo, redo});
    menu->addSeparator();
    shapes.addEditActions(menu);
    menu->addSeparator();
    menu->addAction(figures.copyAction());
}

void MainWindow::fillToolbar(const ShapeActions& shapes) {
    tools_->setObjectName("tools");
    tools_->setMovable(false);
    tools_->setIconSize({17, 17});
    exportVolume_->setIconText(tr("DICOM"));
    for (QAction* action : QList<QAction*>{nullptr, shapes.buttons().add, shapes.buttons().modules, nullptr} +
                               measure_->buttons() + QList<QAction*>{exportVolume_, nullptr}) {
        if (action == nullptr) {
            tools_->addSeparator();
            continue;
        }
        QToolButton* button = makeToolButton(action);
        button->setIconSize(tools_->iconSize());
        if (action->actionGroup() == nullptr) button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        tools_->addWidget(button);
    }
    QLabel* hint = makeMutedLabel(measure_->hint());
    hint->setObjectName("hint");
    hint->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    hint->setMinimumWidth(1);
    tools_->addWidget(hint);
    tools_->addWidget(makeToolButton(workspaces_->focus().action()));
    connect(&state_.measure, &MeasureState::toolChanged, hint, [this, hint] { hint->setText(measure_->hint()); });
}

void MainWindow::addGallery() {
    gallery_ = new Gallery(*this, *files_);
    const auto leave = [this] {
        if (gallery_->isHidden()) return;
        gallery_->hide();
        if (workspaces_->current() == Workspace::Design) design_->takeFocus();
    };
    connect(&state_.editor, &Editor::sceneChanged, gallery_, leave);
    for (QAction* action : workspaces_->actions()) connect(action, &QAction::triggered, gallery_, leave);
    connect(workspaces_, &Workspaces::changed, gallery_, leave);
    connect(gallery_, &Gallery::checkWanted, workspaces_->actions().at(1), &QAction::trigger);
    connect(gallery_, &Gallery::lessonsWanted, workspaces_->actions().at(2), &QAction::trigger);
}

void MainWindow::addPresenter(QToolBar& bottom) {
    const auto offered = [this] {
        if (workspaces_->current() == Workspace::Check) return QList<QDockWidget*>();
        const bool learning = workspaces_->current() == Workspace::Learn;
        return QList{design_->dock(DesignPanes::Detector), design_->dock(DesignPanes::Space),
                     design_->dock(DesignPanes::Slices)} +
               learn_->docks().mid(1) + learn_->docks().mid(0, learning ? 1 : 0) + QList{measure_->dock()};
    };
    presenter_ = new Presenter(*this, workspaces_->focus(), offered, *tools_, bottom);
    connect(presenter_->action(), &QAction::triggered, gallery_, &QWidget::hide);
}

void MainWindow::addWindowMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Window"));
    menu->addActions(workspaces_->actions());
    menu->addSeparator();
    auto* floats = new QMenu(tr("Fl&oat"), this);
    for (QDockWidget* dock : design_->docks() + check_->docks() + learn_->docks() + QList{measure_->dock()}) {
        if (dock->features().testFlag(QDockWidget::DockWidgetClosable)) menu->addAction(dock->toggleViewAction());
        QAction* action = floats->addAction(tr("Float %1").arg(dock->windowTitle()), dock, [dock](bool on) {
            dock->show();
            dock->setFloating(on);
        });
        action->setCheckable(true);
        connect(dock, &QDockWidget::topLevelChanged, action, &QAction::setChecked);
    }
    menu->addSeparator();
    menu->addAction(workspaces_->focus().action());
    menu->addAction(presenter_->action());
    menu->addMenu(floats);
    menu->addAction(tr("&Reset Layout"), workspaces_, &Workspaces::reset);
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const QString& name : {tr("&Follow the Desktop"), tr("&Light"), tr("&Dark")}) {
        const auto theme = static_cast<Theme>(themes->actions().size());
        QAction* action = menu->addAction(name, this, [theme] {
            QSettings().setValue("theme", static_cast<int>(theme));
            applyTheme(theme);
        });
        themes->addAction(action)->setCheckable(true);
        action->setChecked(theme == savedTheme());
    }
}

void MainWindow::addWorkspaceSwitch() {
    auto* corner = new QWidget;
    auto* row = new QHBoxLayout(corner);
    row->setContentsMargins(0, 0, 2, 1);
    row->setSpacing(2);
    for (QAction* action : workspaces_->actions()) {
        QToolButton* button = makeToolButton(action);
        button->setProperty("role", "workspace");
        row->addWidget(button);
    }
    menuBar()->setCornerWidget(corner);
    connect(check_->centre(), &ComparePane::probed, this, [this](const QString& text) {
        if (workspaces_->current() == Workspace::Check) status_->showOtherProbe(text);
    });
    connect(workspaces_, &Workspaces::changed, this, [this] {
        const bool checking = workspaces_->current() == Workspace::Check;
        if (!checking) status_->showOtherProbe(std::nullopt);
        state_.check.setActive(checking);
    });
}

void MainWindow::startExport(const std::function<std::optional<ExportOrder>()>& ask) {
    TextField::commitFocused();
    if (std::optional<ExportOrder> order = ask()) export_->start(std::move(*order), state_.backend);
}

void MainWindow::showTitle() {
    // Qt replaces [*] with the mark for unsaved changes, and reads a doubled one as text.
    setWindowTitle(state_.editor.document().title().simplified().left(200).replace("[*]", "[*][*]") +
                   (state_.editor.showsLesson() ? tr(" (lesson)") : "") + " [*]");
    const bool modified = state_.editor.ownDocument().isModified() && !state_.editor.showsLesson();
    // Qt sends the title to the display again even if the mark stays the same.
    if (modified != isWindowModified()) setWindowModified(modified);
}

bool MainWindow::event(QEvent* event) {
    // Space plays the scan, except on a button or a check box, which it works.
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space &&
        qobject_cast<QAbstractButton*>(focusWidget()) != nullptr) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool keepExporting =
        export_->isRunning() &&
        showMessage(this, QMessageBox::Question, tr("Quit and cancel the export?"), tr("It has not finished yet."),
                    QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes;
    event->setAccepted(!keepExporting && files_->mayDiscard());
    if (!event->isAccepted()) return;
    presenter_->leave();
    saveSettings();
    state_.recovery.finish();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.empty() || !urls.front().isLocalFile() || isWaiting()) return;
    // Never a move, after which a file manager would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Afterwards, so that a question does not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, urls] {
        if (urls.size() == 1) {
            files_->open(urls.front().toLocalFile());
        } else {
            showMessage(this, QMessageBox::Warning, tr("Nothing was opened."), tr("Drop one file at a time."));
        }
    });
}

void MainWindow::restoreSettings(bool screenIsSmall) {
    const QSettings settings;
    workspaces_->reset();
    // Only the window manager knows how much of a small screen its own frame takes.
    if (screenIsSmall) setWindowState(Qt::WindowMaximized);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    // It may have been saved on a larger screen.
    if (!isMaximized()) resize(size().boundedTo(screen()->availableSize()));
    workspaces_->restoreSettings();
    Look look;
    look.colourMap = std::clamp(settings.value("view/colourMap").toInt(), 0, static_cast<int>(colourMaps().size()) - 1);
    look.outline = settings.value("view/outline", true).toBool();
    look.profile = settings.value("view/profile", true).toBool();
    state_.view.setLook(look);
}

void MainWindow::saveSettings() const {
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    workspaces_->saveSettings();
    learn_->setActive(false);  // It gives back the look that it borrowed.
    settings.setValue("view/colourMap", state_.view.look().colourMap);
    settings.setValue("view/outline", state_.view.look().outline);
    settings.setValue("view/profile", state_.view.look().profile);
}

}  // namespace phantomscope::ui
