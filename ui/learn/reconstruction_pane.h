#pragma once

#include <QMenu>

#include "ui/learn/reconstruction_view.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The reconstructed slice with its controls and its figures.
class ReconstructionPane : public WatchedPane {
    Q_OBJECT

public:
    /// Its controls are also put in `menu`.
    ReconstructionPane(Editor& editor, ReconstructionState& state, QMenu* menu, QAction* fitScanner);

    /// The controls that go in the pane's title bar.
    QWidget* tools() const { return tools_; }
    ReconstructionView& view() const { return *view_; }

private:
    void addTools(QMenu* menu);
    QWidget* makeChoices(QMenu* menu);
    NumberField* makeIterations();
    QWidget* makeProgress();
    QLayout* makeFooter();
    QWidget* makeNotes(QAction* fitScanner);
    QWidget* makeValuesButton(QMenu* menu);
    template <class T, class Value>
    void set(T SliceChoices::*member, const Value& value) {
        SliceChoices changed = state_.choices();
        changed.*member = value;
        state_.choose(changed);
    }

    Editor& editor_;
    ReconstructionState& state_;
    ReconstructionView* view_;
    QWidget* tools_ = new QWidget;
};

}  // namespace phantomscope::ui
