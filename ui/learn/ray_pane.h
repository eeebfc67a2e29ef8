#pragma once

#include <QGridLayout>
#include <QLabel>

#include "app/shapes/ray_sum.h"
#include "ui/views/view_state.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The ray through the middle of the probed cell, from where the beam is drawn to the detector.
Segment probedRay(const ViewState& state);

/// Edits the column, or the row, of the chosen cell. It shows the cursor's if `followsCursor`.
NumberField* makeCellField(ViewState& state, Qt::Orientation along, bool followsCursor, WatchedPane* owner);

/// The density along the probed ray, and its line integral written out.
class RayPane : public WatchedPane {
    Q_OBJECT

public:
    RayPane(Editor& editor, ViewState& state);

    /// The controls that go in the pane's title bar.
    QWidget* tools() const { return tools_; }
    QAction* sliceAction() const { return slice_; }
    const PlotWidget& plot() const { return *plot_; }

private:
    QWidget* makeSum();
    void refresh();
    void showTerms(const app::RaySum& sum);

    Editor& editor_;
    ViewState& state_;
    Plot density_;
    PlotWidget* plot_;
    QAction* slice_;
    QWidget* tools_ = new QWidget;
    std::vector<std::array<QLabel*, 4>> terms_;
    QLabel* total_ = nullptr;
    QLabel* exponent_ = nullptr;
    QLabel* transmission_ = nullptr;
    QLabel* cell_ = nullptr;
};

}  // namespace phantomscope::ui
