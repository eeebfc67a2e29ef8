#pragma once

#include <QBoxLayout>
#include <QMenu>
#include <memory>

#include "ui/design/detector/detector_view.h"
#include "ui/views/profile_plot.h"
#include "ui/widgets/latest_job_worker.h"
#include "ui/widgets/watched_pane.h"

namespace phantomscope::ui {

/// The window's centre: the detector, its profile, and the controls for how they look.
class DetectorPane : public WatchedPane {
    Q_OBJECT

public:
    /// A property of the menu's actions that also govern the compared pictures.
    static constexpr auto alsoInCheck = "alsoInCheck";

    /// Every control of the pane is also put in `menu`.
    DetectorPane(const Editing& editing, ViewState& state, QMenu* menu);

    ImageSurface& surface() const { return view_->surface(); }
    DetectorView& view() const { return *view_; }
    const ProfilePlot& profile() const { return *profile_; }
    /// The controls that go in the pane's title bar.
    QWidget* tools() const { return tools_; }
    bool notesAreCurrent() const { return notesWorker_.isIdle(); }

private:
    QWidget* makeHeader();
    QWidget* makeNotes(QAction* fitScanner);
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
    ProfilePlot* profile_ = nullptr;
    QMenu* menu_;
    QWidget* tools_;
    std::shared_ptr<const app::Scene> notedScene_;  ///< The copy that the notes are about. Null after an edit.
    LatestJobWorker notesWorker_;
};

}  // namespace phantomscope::ui
