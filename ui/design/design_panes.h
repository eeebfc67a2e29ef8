#pragma once

#include <QDockWidget>
#include <QMainWindow>

#include "ui/design/detector/detector_pane.h"
#include "ui/design/editors/beam_panel.h"
#include "ui/design/editors/scanner_actions.h"
#include "ui/design/editors/shape_actions.h"
#include "ui/design/editors/shape_list.h"
#include "ui/design/slices/slices_pane.h"
#include "ui/design/space/space_view.h"
#include "ui/views/figure_actions.h"

namespace phantomscope::ui {

/// The docks in which a scene is built, and their usual arrangement.
class DesignPanes : public QObject {
    Q_OBJECT

public:
    enum DockIndex : std::uint8_t { Phantom, Shape, Scanner, Beam, Detector, Space, Slices };

    /// The panes put their actions in `viewMenu`.
    DesignPanes(QMainWindow& window, Editor& editor, ViewState& state, SliceState& slices, ShapeActions& shapes,
                FigureActions& figures, QMenu* viewMenu, const QList<QAction*>& zooms);

    /// Holds the detector's dock, so that it takes the room that the others leave and still can float.
    QMainWindow* centre() const { return centre_; }
    const QList<QDockWidget*>& docks() const { return docks_; }
    ImageSurface& surface() const { return detector_->surface(); }
    bool isSettled() const { return slices_->isCurrent() && detector_->notesAreCurrent(); }
    /// Gives the keyboard to the detector, or to the list of shapes if the detector is in another window.
    void takeFocus() const;
    /// Puts the docks in their usual places.
    void arrange();
    QDockWidget* dock(DockIndex index) const { return docks_[index]; }
    ScannerActions& scannerActions() const { return *scanner_; }
    QAction* fitScannerAction() const { return scanner_->fit(); }
    DetectorView& detectorView() const { return detector_->view(); }
    SliceView& sliceView(int normal) const { return slices_->view(normal); }
    BeamPanel& beam() const { return *beam_; }
    SpaceView& space() const { return *space_; }
    /// The fields of the shapes, the scanner and the beam.
    void showPanels(bool shown);
    bool showsPanels() const { return !docks_[Phantom]->isHidden(); }
    /// The 3D view and the slices.
    void showViews(bool shown);

Q_SIGNALS:
    /// A typed number could not be used.
    void refused(const QString& message);

private:
    void addFigures(ViewState& state, FigureActions& figures);

    QMainWindow& window_;
    QMainWindow* centre_ = new QMainWindow;
    ScannerActions* scanner_;
    ShapeList* shapeList_;
    BeamPanel* beam_;
    DetectorPane* detector_;
    SpaceView* space_;
    SlicesPane* slices_;
    QList<QDockWidget*> docks_;
};

}  // namespace phantomscope::ui
