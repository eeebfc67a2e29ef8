#pragma once

#include "ui/design/design_panes.h"
#include "ui/learn/lesson_panel.h"
#include "ui/learn/ray_pane.h"
#include "ui/learn/reconstruction_pane.h"
#include "ui/learn/sinogram_pane.h"

namespace phantomscope::ui {

/// The Learn workspace: its docks and menu, and the staging of each step of a lesson.
class LearnPanes : public QObject {
    Q_OBJECT

public:
    struct Parts {
        Editor& editor;
        ViewState& view;
        Course& course;
        ReconstructionState& reconstruction;
        app::Backend backend;
        const DocumentFiles& files;
    };

    /// It borrows the Design workspace's panes, and hides `otherDocks`.
    LearnPanes(QMainWindow& window, const Parts& parts, DesignPanes& design, QList<QDockWidget*> otherDocks,
               FigureActions& figures);

    const QList<QDockWidget*>& docks() const { return docks_; }
    QMenu* menu() const { return menu_; }
    Course& course() { return course_; }
    const ReconstructionState& reconstruction() const { return reconstruction_; }
    ReconstructionView& reconstructionView() const { return slice_->view(); }
    QDockWidget* reconstructionDock() const { return docks_[Reconstruction]; }
    bool isSettled() const { return sinogram_->isSettled() && reconstruction_.isSettled() && panel_->isSettled(); }

    /// Leaving gives the user's own scene back. Returning starts the lesson's step again.
    void setActive(bool active);
    bool isInLesson() const { return inLesson_; }
    /// Shows the step's panes, or outside a lesson all of them.
    void arrange();
    /// Another dock, which a step may show and the others hide.
    void setMeasurementsDock(QDockWidget* dock) { measurements_ = dock; }
    /// Hides its docks, for another workspace.
    void putAway();
    /// The reconstruction stands in the middle, or in Check beside it.
    void lendReconstruction(bool toCheck);
    void showReconstructionBehindDetector();
    void open(const QString& path) { panel_->open(path); }

Q_SIGNALS:
    /// There is something to see in this workspace.
    void wanted();
    void lessonAboutToStart();
    void staged(const phantomscope::app::Step& step);
    void lessonEnded();
    void done(const QString& message);

private:
    enum DockIndex : std::uint8_t { Lessons, Ray, Sinogram, Reconstruction };

    void addFigures(FigureActions& figures);
    void followCourse();
    /// False if there was no lesson to leave.
    bool leaveLesson();
    void stage(const app::Step& step);
    void setLook(app::Quantity quantity, bool profile);
    QImage pictureOfPanes() const;
    void arrangeCentre(QList<QDockWidget*> shown, Qt::Orientation orientation);
    void arrangeSide(const QList<QDockWidget*>& views, const QList<QDockWidget*>& forms);
    void markRay();

    QMainWindow& window_;
    Editor& editor_;
    ViewState& view_;
    DesignPanes& design_;
    QList<QDockWidget*> otherDocks_;
    QMenu* menu_;
    Course& course_;
    ReconstructionState& reconstruction_;
    LessonPanel* panel_ = nullptr;
    RayPane* ray_;
    SinogramPane* sinogram_;
    ReconstructionPane* slice_ = nullptr;
    QList<QDockWidget*> docks_;
    QDockWidget* measurements_ = nullptr;
    bool active_ = false;
    bool inLesson_ = false;
    Look ownLook_;
    std::optional<bool> ownChoiceOfHu_;
};

}  // namespace phantomscope::ui
