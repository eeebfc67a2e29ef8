#pragma once

#include <QGridLayout>
#include <array>

#include "ui/design/slices/slice_view.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The three slices, each under a box for its place, with their grey window and the probed density.
class SlicesPane : public WatchedPane {
    Q_OBJECT

public:
    /// Its actions are also put in `menu`.
    SlicesPane(const Editing& editing, SliceState& state, QMenu* menu);

    const SliceState& state() const { return state_; }
    /// The controls that go in the pane's title bar.
    QList<QAction*> tools() const { return tools_; }
    /// The view of the slice across this axis.
    SliceView& view(int normal) const { return *views_.at(normal); }
    bool isCurrent() const;

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    QWidget* makeCell(const Editing& editing, int normal, QMenu* menu);
    QWidget* makeControls();
    void arrange();

    SliceState& state_;
    std::array<SliceView*, 3> views_{};
    QGridLayout* grid_ = new QGridLayout(this);
    QList<QWidget*> cells_;
    QList<QAction*> enlarge_;
    QWidget* controls_ = nullptr;
    QList<QAction*> tools_;
};

}  // namespace phantomscope::ui
