#pragma once

#include <QMainWindow>

#include "ui/detector/detector_pane.h"
#include "ui/window/export_progress.h"
#include "ui/window/file_actions.h"
#include "ui/window/status_bar.h"

namespace phantomscope::ui {

/// Puts the panes and menus together, and remembers their layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `source` is where the scene came from: a path, or "preset:NAME".
    MainWindow(app::ChosenProjector projector, app::Scene scene, const QString& source);
    ~MainWindow() override;

    Document& document() { return document_; }
    ViewState& viewState() { return viewState_; }
    FileActions& files() const { return *files_; }
    ImageSurface& surface() const { return detector_->surface(); }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addFileMenu();
    void addEditMenu();
    void addWindowMenu(const QList<QDockWidget*>& docks);
    void exportProjections(bool wholeScan);
    void showTitle();
    void restoreSettings();
    void saveSettings() const;

    Document document_;
    LiveProjection live_;
    ViewState viewState_;
    DetectorPane* detector_;
    StatusBar* status_;
    ExportProgress* export_;
    FileActions* files_ = nullptr;
    QByteArray defaultLayout_;
};

}  // namespace phantomscope::ui
