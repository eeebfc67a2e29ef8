#pragma once

#include "ui/check/check_state.h"
#include "ui/widgets/plot.h"

namespace phantomscope::ui {

/// Ours, theirs and their difference along the row or column through the cursor.
class CompareProfiles : public PlotWidget {
    Q_OBJECT

public:
    CompareProfiles(const CheckState& state, const ViewState& look);

    Plot plot() const override;

private:
    const CheckState& state_;
    const ViewState& look_;
};

/// Each view's error, as found and with the mistakes undone. A click or a drag goes to that view.
class ErrorByView : public PlotWidget {
    Q_OBJECT

public:
    explicit ErrorByView(const CheckState& state);

    Plot plot() const override;
    QSize sizeHint() const override { return {300, 170}; }

protected:
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    const CheckState& state_;
};

}  // namespace phantomscope::ui
