#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/detector/view_state.h"

namespace phantomscope::ui {

/// The probe, the display path with its reason, and the time of the last projection.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(ViewState& state);

    /// Shown for a few seconds, in place of the probe.
    void notify(const QString& message) { showMessage(message, 8000); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showProbe();
    void showPath();

    ViewState& state_;
    QLabel* probe_;
    QLabel* path_;
    QLabel* time_;
};

}  // namespace phantomscope::ui
