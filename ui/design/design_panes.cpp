#include "ui/design/design_panes.h"

#include <QLabel>

#include "ui/design/editors/scanner_panel.h"
#include "ui/design/editors/shape_properties.h"
#include "ui/design/figures/pane_figures.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

DesignPanes::DesignPanes(QMainWindow& window, Editor& editor, ViewState& state, SliceState& slices,
                         ShapeActions& shapes, FigureActions& figures, QMenu* viewMenu, const QList<QAction*>& zooms)
    : QObject(&window), window_(window), scanner_(new ScannerActions(editor, &window)) {
    const Editing editing{editor, shapes.buttons().snap, shapes.menu(), scanner_->fit()};
    detector_ = new DetectorPane(editing, state, viewMenu);
    viewMenu->addSeparator();
    space_ = new SpaceView(editing, state, viewMenu);
    slices_ = new SlicesPane(editing, slices, viewMenu);
    shapeList_ = new ShapeList(editor, shapes);
    beam_ = new BeamPanel(editor, state);
    for (QWidget* pane : std::initializer_list<QWidget*>{detector_, space_}) state.live().setWantedWhileShown(pane);
    addFigures(state, figures);
    docks_ = {
        new Dock(tr("Phantom"), "phantom", shapeList_, makeTools({shapes.buttons().snap, shapes.buttons().isolate})),
        new Dock(tr("Shape"), "shape", makeScroller(makeShapeProperties(editor, shapes))),
        new Dock(tr("Scanner"), "scanner", makeScroller(makeScannerPanel(editor, *scanner_))),
        new Dock(tr("Beam"), "beam", makeScroller(beam_)),
        new Dock(tr("Detector"), "detector", detector_,
                 makeTools(zooms + QList{figures.makeShortcutTo("detector")}, detector_->tools())),
        new Dock(tr("3D view"), "space", space_, makeTools(space_->tools() << figures.makeShortcutTo("3d"))),
        new Dock(tr("Slices"), "slices", slices_, makeTools(slices_->tools() << figures.makeShortcutTo("slice-z")))};

    for (const DockIndex index : {Beam, Detector, Space, Slices}) static_cast<Dock*>(docks_[index])->hideWhenCovered();

    centre_->setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    centre_->setWindowFlags(Qt::Widget);
    centre_->setAnimated(false);
    centre_->setContextMenuPolicy(Qt::NoContextMenu);
    QLabel* away = makeMutedLabel(tr("The detector is in a window of its own."));
    away->setAlignment(Qt::AlignCenter);
    away->setWordWrap(true);
    centre_->setCentralWidget(away);
    away->hide();
    docks_[Detector]->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetFloatable);
    connect(docks_[Detector], &QDockWidget::topLevelChanged, away, &QWidget::setVisible);

    for (QDockWidget* dock : docks_) {
        // Qt would hand the focus to the first field, where the next shortcut would be typed.
        connect(dock, &QDockWidget::topLevelChanged, this, &DesignPanes::takeFocus, Qt::QueuedConnection);
    }
    connect(detector_, &DetectorPane::refused, this, &DesignPanes::refused);
    connect(slices_, &SlicesPane::refused, this, &DesignPanes::refused);
    connect(&editor.selection(), &Selection::changed, this, [this, &editor] {
        // Selecting is asking for the shape's fields, unless the scanner's or the beam's are being typed in.
        const QWidget* focused = window_.focusWidget();
        const bool inScanner =
            focused != nullptr && (docks_[Scanner]->isAncestorOf(focused) || docks_[Beam]->isAncestorOf(focused));
        if (editor.selection().first() && !inScanner && !docks_[Shape]->isFloating()) docks_[Shape]->raise();
    });
}

void DesignPanes::addFigures(ViewState& state, FigureActions& figures) {
    const auto* profile = &detector_->profile();
    const SliceState& slices = slices_->state();
    figures.add(&detector_->view(), "detector", [&state] { return figureOfDetector(state); });
    figures.add(profile, "profile", [&state, profile] { return figureOfProfile(state, *profile); });
    figures.add(space_, "3d", [this, &state] { return figureOfSpace(state, *space_); });
    for (const int normal : {2, 1, 0}) {
        const QString axis = worldAxes()[normal].name;
        figures.add(&slices_->view(normal), "slice-" + axis,
                    [&slices, normal] { return figureOfSlices(slices, {normal}); });
    }
    figures.add(slices_, "slices", [&slices] { return figureOfSlices(slices, {2, 1, 0}); });
}

void DesignPanes::takeFocus() const {
    docks_[Detector]->isFloating() ? shapeList_->focusList() : surface().parentWidget()->setFocus();
}

void DesignPanes::showPanels(bool shown) {
    for (const DockIndex index : {Phantom, Scanner, Beam, Shape}) docks_[index]->setVisible(shown);
    if (!shown) return;
    docks_[Shape]->raise();
    const int line = window_.fontMetrics().height();
    const int height = window_.height() - 8 * line;
    const int formHeight = std::max(24 * line, height / 2);
    window_.resizeDocks({docks_[Phantom], docks_[Shape]}, {height - formHeight, formHeight}, Qt::Vertical);
    window_.resizeDocks({docks_[Phantom]}, {std::max(19 * line, window_.width() / 7)}, Qt::Horizontal);
}

void DesignPanes::showViews(bool shown) {
    for (const DockIndex index : {Space, Slices}) docks_[index]->setVisible(shown);
    if (!shown) return;
    const int height = window_.height();
    window_.resizeDocks({docks_[Space], docks_[Slices]}, {height * 38 / 100, height * 62 / 100}, Qt::Vertical);
    window_.resizeDocks({docks_[Space]}, {window_.width() * 35 / 100}, Qt::Horizontal);
}

void DesignPanes::arrange() {
    for (QDockWidget* dock : docks_) {
        if (dock->parentWidget() != nullptr) dock->setFloating(false);
    }
    centre_->addDockWidget(Qt::TopDockWidgetArea, docks_[Detector]);
    for (const DockIndex index : {Phantom, Shape}) window_.addDockWidget(Qt::LeftDockWidgetArea, docks_[index]);
    window_.tabifyDockWidget(docks_[Shape], docks_[Scanner]);
    window_.tabifyDockWidget(docks_[Scanner], docks_[Beam]);
    docks_[Shape]->raise();
    for (const DockIndex index : {Space, Slices}) window_.addDockWidget(Qt::RightDockWidgetArea, docks_[index]);
}

}  // namespace phantomscope::ui
