#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

#include "ui/detector/colour_maps.h"
#include "ui/panels/angle_bar.h"
#include "ui/panels/scanner_panel.h"
#include "ui/panels/shape_list.h"
#include "ui/widgets/common.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/theme.h"
#include "ui/window/help.h"

namespace phantomscope::ui {
namespace {

/// Raise it when the docks change, and a layout saved before is left aside.
constexpr int layoutVersion = 1;

Theme savedTheme() {
    return static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2));
}

}  // namespace

MainWindow::MainWindow(app::ChosenProjector projector, app::Scene scene, const QString& source)
    : live_(document_, std::move(projector)), viewState_(document_, live_) {
    applyTheme(savedTheme());
    setWindowIcon(themedIcon("phantomscope"));
    setContextMenuPolicy(Qt::NoContextMenu);
    detector_ = new DetectorPane(viewState_);
    status_ = new StatusBar(viewState_, surface());
    export_ = new ExportProgress;
    setCentralWidget(detector_);
    setStatusBar(status_);
    status_->insertPermanentWidget(1, export_);

    auto* shapes = new ShapeList(document_);
    const QList<QDockWidget*> docks{
        new Dock(tr("Phantom"), "phantom", shapes),
        new Dock(tr("Selected shape"), "shape", makeScroller(makeShapeProperties(document_))),
        new Dock(tr("Scanner"), "scanner", makeScroller(makeScannerPanel(document_)))};
    addDockWidget(Qt::LeftDockWidgetArea, docks[0]);
    addDockWidget(Qt::LeftDockWidgetArea, docks[1]);
    addDockWidget(Qt::RightDockWidgetArea, docks[2]);
    auto* angle = new AngleBar(document_);
    auto* bottom = new QToolBar(tr("Angle"));
    bottom->setObjectName("angle bar");
    bottom->setMovable(false);
    bottom->addWidget(angle);
    addToolBar(Qt::BottomToolBarArea, bottom);

    addFileMenu();
    addEditMenu();
    for (QMenu* menu : {shapes->menu(), angle->menu(), detector_->menu()}) menuBar()->addMenu(menu);
    addWindowMenu(docks);
    menuBar()->addMenu(makeHelpMenu(this));

    connect(angle, &AngleBar::refused, status_, &StatusBar::notify);
    connect(detector_, &DetectorPane::refused, status_, &StatusBar::notify);
    connect(files_, &FileActions::saved, status_, &StatusBar::notify);
    connect(export_, &ExportProgress::finished, status_, &StatusBar::notify);
    connect(&document_, &Document::fileStateChanged, this, &MainWindow::showTitle);
    connect(&document_.history(), &QUndoStack::indexChanged, this, &MainWindow::showTitle);

    files_->adopt(std::move(scene), source);
    const QSize room = screen()->availableSize();
    const QSize wanted = QSize(1366, 768).expandedTo(room * 0.8);
    resize(wanted.boundedTo(room));
    // Only the window manager knows how much of a small screen its own frame takes.
    if (wanted.width() >= room.width() || wanted.height() + 60 >= room.height()) setWindowState(Qt::WindowMaximized);
    const int propertiesHeight = docks[1]->sizeHint().height() + fontMetrics().height();
    resizeDocks({docks[0], docks[1]}, {height() - propertiesHeight - 6 * fontMetrics().height(), propertiesHeight},
                Qt::Vertical);
    defaultLayout_ = saveState(layoutVersion);
    restoreSettings();
    surface().parentWidget()->setFocus();
}

MainWindow::~MainWindow() {
    // The panes refer to this object's members, which would otherwise go before them.
    document_.history().disconnect(this);
    delete status_;
    qDeleteAll(findChildren<QDockWidget*>());
    qDeleteAll(findChildren<QToolBar*>());
    delete detector_;
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    files_ = new FileActions(document_, this, menu);
    menu->addSeparator();
    for (QAction* action :
         {menu->addAction(tr("Export &View…"), Qt::CTRL | Qt::Key_E, this, [this] { exportProjections(false); }),
          menu->addAction(tr("&Export Scan…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                          [this] { exportProjections(true); })}) {
        connect(export_, &ExportProgress::runningChanged, action, &QAction::setDisabled);
    }
    menu->addActions(export_->actions());
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu() {
    QAction* undo = document_.history().createUndoAction(this, tr("&Undo"));
    undo->setShortcuts(QKeySequence::Undo);
    undo->setIcon(themedIcon("undo"));
    QAction* redo = document_.history().createRedoAction(this, tr("&Redo"));
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    redo->setIcon(themedIcon("redo"));
    menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
}

void MainWindow::addWindowMenu(const QList<QDockWidget*>& docks) {
    QMenu* menu = menuBar()->addMenu(tr("&Window"));
    for (QDockWidget* dock : docks) menu->addAction(dock->toggleViewAction());
    menu->addAction(tr("&Reset Layout"), this, [this] { restoreState(defaultLayout_, layoutVersion); });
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

void MainWindow::exportProjections(bool wholeScan) {
    TextField::commitFocused();
    ExportDialog dialog(document_, wholeScan, viewState_.look().quantity, this);
    if (dialog.exec() != QDialog::Accepted) return;
    export_->start(dialog.takeOrder(), surface().path() == DisplayPath::Cpu ? app::Backend::Cpu : app::Backend::Auto);
}

void MainWindow::showTitle() {
    // Qt replaces [*] with the mark for unsaved changes, and reads a doubled one as text.
    setWindowTitle(document_.title().simplified().left(200).replace("[*]", "[*][*]") + " [*]");
    setWindowModified(document_.isModified());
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
    if (event->isAccepted()) saveSettings();
}

void MainWindow::restoreSettings() {
    const QSettings settings;
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/layout").toByteArray(), layoutVersion);
    Look look;
    look.colourMap = std::clamp(settings.value("view/colourMap").toInt(), 0, static_cast<int>(colourMaps().size()) - 1);
    look.outline = settings.value("view/outline", true).toBool();
    look.profile = settings.value("view/profile", true).toBool();
    viewState_.setLook(look);
}

void MainWindow::saveSettings() const {
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", saveState(layoutVersion));
    settings.setValue("view/colourMap", viewState_.look().colourMap);
    settings.setValue("view/outline", viewState_.look().outline);
    settings.setValue("view/profile", viewState_.look().profile);
}

}  // namespace phantomscope::ui
