#pragma once

#include <QMainWindow>

#include "ui/measure/measure_panes.h"
#include "ui/window/angle_bar.h"
#include "ui/window/export_progress.h"
#include "ui/window/file_actions.h"
#include "ui/window/gallery.h"
#include "ui/window/presenter.h"
#include "ui/window/status_bar.h"
#include "ui/window/window_state.h"
#include "ui/window/workspaces.h"

namespace phantomscope::ui {

/// Puts the panes and menus together, and remembers their layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The state must outlive the window.
    /// `source` is where the scene came from: a scene file, "preset:NAME", or empty for one read from `imports`.
    MainWindow(WindowState& state, app::Scene scene, const QString& source, const DocumentFiles::Paths& imports = {});

    WindowState& state() const { return state_; }
    LearnPanes& learn() const { return *learn_; }
    Workspaces& workspaces() const { return *workspaces_; }
    Gallery& gallery() const { return *gallery_; }
    FileActions& files() const { return *files_; }
    ImageSurface& surface() const { return design_->surface(); }
    /// Every visible pane has the exact picture of the document as it stands.
    bool isSettled() const {
        return state_.live.isSettled() && design_->isSettled() && state_.check.isSettled() && learn_->isSettled() &&
               state_.measure.isSettled() && gallery_->isSettled();
    }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Each of these two also adds its buttons to the toolbar.
    void addFileMenu(FigureActions& figures);
    void addEditMenu(ShapeActions& shapes, FigureActions& figures);
    void fillToolbar(const ShapeActions& shapes);
    void addGallery();
    void addPresenter(QToolBar& bottom);
    void addWindowMenu();
    void addWorkspaceSwitch();
    void startExport(const std::function<std::optional<ExportOrder>()>& ask);
    void showTitle();
    void restoreSettings(bool screenIsSmall);
    void saveSettings() const;

    WindowState& state_;
    DesignPanes* design_;
    CheckPanes* check_;
    LearnPanes* learn_;
    MeasurePanes* measure_;
    Workspaces* workspaces_;
    QToolBar* tools_;
    QAction* exportVolume_ = nullptr;
    Gallery* gallery_ = nullptr;
    Presenter* presenter_ = nullptr;
    AngleBar* angle_;
    StatusBar* status_;
    ExportProgress* export_;
    FileActions* files_ = nullptr;
};

}  // namespace phantomscope::ui
