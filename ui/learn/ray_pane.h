#pragma once

#include <QGridLayout>
#include <QLabel>

#include "app/shapes/matter.h"
#include "ui/views/view_state.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The ray through the middle of the probed cell, from where the beam is drawn to the detector.
Segment probedRay(const ViewState& state);
Segment rayTo(const ViewState& state, const app::Pair& onDetectorMm);

/// Edits the column, or the row, of the chosen cell. It shows the cursor's if `followsCursor`.
NumberField* makeCellField(ViewState& state, Qt::Orientation along, bool followsCursor, WatchedPane* owner);

/// The density along the probed ray, its line integral written out, and any spectrum that gets through.
class RayPane : public WatchedPane {
    Q_OBJECT

public:
    RayPane(Editor& editor, ViewState& state);

    /// The controls that go in the pane's title bar.
    QWidget* tools() const { return tools_; }
    QAction* sliceAction() const { return slice_; }
    const PlotWidget& plot() const { return *plot_; }

private:
    struct Term {
        std::string_view name;
        double lengthMm, density;
    };

    QWidget* makeSum();
    void refresh();
    /// These two write the sum out, and return its attenuation.
    double showShapes(const app::RaySum& sum);
    double showMaterials(const app::RaySum& sum, const app::XRayBeam& beam);
    void showTerms(std::span<const Term> terms);

    Editor& editor_;
    ViewState& state_;
    StoredPlot* plot_;
    StoredPlot* spectrum_;
    QAction* slice_;
    QWidget* tools_ = new QWidget;
    std::vector<std::array<QLabel*, 4>> terms_;
    QLabel* heading_ = nullptr;
    QLabel* total_ = nullptr;
    QLabel* exponent_ = nullptr;
    QLabel* transmission_ = nullptr;
    QLabel* cell_ = nullptr;
};

}  // namespace phantomscope::ui
