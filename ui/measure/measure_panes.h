#pragma once

#include "ui/design/design_panes.h"
#include "ui/learn/learn_panes.h"
#include "ui/measure/measure_table.h"

namespace phantomscope::ui {

/// The Measure menu with its tools, the layers on the pictures, and the dock with the table and the plot.
class MeasurePanes : public QObject {
    Q_OBJECT

public:
    struct Parts {
        MeasureState& state;
        ViewState& view;
        SliceState& slices;
        ReconstructionState& reconstruction;
    };

    MeasurePanes(QMainWindow& window, const Parts& parts, DesignPanes& design, LearnPanes& learn,
                 FigureActions& figures);

    QMenu* menu() const { return menu_; }
    QDockWidget* dock() const { return dock_; }
    /// For the toolbar. A null stands for a separator.
    const QList<QAction*>& buttons() const { return buttons_; }
    /// Says what a drag does now.
    QString hint() const;

Q_SIGNALS:
    void done(const QString& message);

private:
    void addLayers();
    void addTools();
    void addActions();
    QWidget* makeContent();
    Plot plot() const;
    void measureInserts();
    void showDock();
    /// Brings the measurement's picture into view.
    void goTo(const app::PicturePlace& place);

    QMainWindow& window_;
    Parts parts_;
    MeasureState& state_;
    DesignPanes& design_;
    LearnPanes& learn_;
    QMenu* menu_;
    MeasureTable* table_;
    StoredPlot* plot_ = new StoredPlot(tr("Measured curve"));
    QDockWidget* dock_ = nullptr;
    QList<QAction*> buttons_, dockButtons_;
};

}  // namespace phantomscope::ui
