#pragma once

#include <QAction>
#include <QElapsedTimer>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QTimer>

#include "ui/document/editor.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {

/// The angle's slider, number box and play button. The slider spans the whole scan, so it also runs along a helix.
class AngleBar : public QWidget {
    Q_OBJECT

public:
    explicit AngleBar(Editor& editor);

    QMenu* menu() const { return menu_; }
    void stop() { play_->setChecked(false); }

Q_SIGNALS:
    /// A typed angle could not be used.
    void refused(const QString& message);

private:
    bool isList() const { return editor_.scene().scanner.trajectory.isList(); }
    double currentView() const;
    /// The scene's trajectory. For a list, or a gantry that stands still, a full circle of as many views.
    app::Trajectory track() const;
    /// A scan of few views gets slider positions between them.
    int positionsPerView() const;
    void moveTo(double view);
    void tryAngle(double angleDeg, bool typed);
    void stepViews(int count);
    void setPlaying(bool playing);
    void advance();
    void refresh();

    Editor& editor_;
    QSlider* slider_;
    NumberField* angle_;
    QLabel* place_;
    QAction* play_;
    QMenu* menu_;
    QTimer timer_;
    QElapsedTimer clock_;
    double positionsOwed_ = 0;
    double speed_ = 1;
};

}  // namespace phantomscope::ui
