#pragma once

#include <QBoxLayout>
#include <QMenu>

#include "ui/detector/detector_view.h"

namespace phantomscope::ui {

/// The window's centre: the detector, its profile, and the controls for how they look.
class DetectorPane : public QWidget {
    Q_OBJECT

public:
    explicit DetectorPane(ViewState& state);

    ImageSurface& surface() const { return view_->surface(); }
    /// Every control of the pane is also here.
    QMenu* menu() const { return menu_; }

Q_SIGNALS:
    /// A typed grey window could not be used.
    void refused(const QString& message);

private:
    QLayout* makeHeader();
    QWidget* makeNotes();
    QLayout* makeLookControls();
    void addGreyWindow(QBoxLayout* row);
    /// A drop-down list and a submenu for one member of Look.
    template <class T>
    QWidget* makeChoice(const QString& title, const QStringList& names, T Look::*member, Qt::Key cycleKey);
    void addToggle(const QString& text, Qt::Key key, bool Look::*member);
    /// Calls `show` now and whenever the look changes.
    void follow(const std::function<void()>& show);

    ViewState& state_;
    DetectorView* view_;
    QMenu* menu_;
};

}  // namespace phantomscope::ui
