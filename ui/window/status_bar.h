#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/views/view_state.h"

namespace phantomscope::ui {

/// The probe, the display path with its reason, and the time of the last projection.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(ViewState& state);

    /// Shown for a few seconds, in place of the probe.
    void notify(const QString& message) { showMessage(message, 8000); }

    /// Another pane's probe, in place of the detector's. Nothing returns to that.
    void showOtherProbe(const std::optional<QString>& text);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showProbe();
    QString pathText() const;
    void showPath();

    ViewState& state_;
    QString shownPath_;  ///< Before it was shortened to fit.
    std::optional<QString> otherProbe_;
    QLabel* probe_;
    QLabel* path_;
    QLabel* time_;
};

}  // namespace phantomscope::ui
