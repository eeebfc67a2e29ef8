#pragma once

#include "ui/widgets/latest_job_worker.h"
#include "ui/window/file_actions.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QMainWindow>
#include <QWidget>

namespace phantomscope::ui {

/// The first screen: the presets with their pictures, and the recent files. It covers all of its window below the
/// menus.
class Gallery : public QWidget {
    Q_OBJECT

public:
    Gallery(QMainWindow& window, FileActions& files);

    void present();
    bool isSettled() const { return worker_.isIdle(); }

Q_SIGNALS:
    void lessonsWanted();
    void checkWanted();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* window, QEvent* event) override;

private:
    QWidget* makeSide();
    QWidget* makeCards();
    void fillRecent();
    void layOut();

    QMainWindow& window_;
    FileActions& files_;
    QWidget* recent_ = nullptr;
    QGridLayout* grid_ = nullptr;
    QList<QAbstractButton*> cards_;
    LatestJobWorker worker_;
};

}  // namespace phantomscope::ui
