#pragma once

#include <QButtonGroup>
#include <QFrame>
#include <QPushButton>

#include "app/lessons/marking.h"
#include "ui/learn/lesson_widgets.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// A step's question or goal, the student's answer, and its mark.
class TaskCard : public QFrame {
    Q_OBJECT

public:
    /// `situation` is asked where the student stands, each time that a goal is checked.
    TaskCard(app::Step step, std::function<app::Situation()> situation);

    void check() { mark(false); }
    bool isSettled() const { return worker_.isIdle(); }

Q_SIGNALS:
    void marked(bool right);

private:
    QWidget* makeNumberAnswer();
    QWidget* makeChoices();
    void mark(bool givingUp);
    void showVerdict(const QString& verdict, const char* role, const QString& advice = {});

    app::Step step_;
    std::function<app::Situation()> situation_;
    std::optional<double> answer_;
    QString unreadable_;
    QLabel* verdict_ = makeParagraph();
    QLabel* advice_ = makeParagraph();
    QPushButton* giveUp_;
    int misses_ = 0;
    LatestJobWorker worker_{0};
};

}  // namespace phantomscope::ui
