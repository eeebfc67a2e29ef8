#pragma once

#include <QButtonGroup>
#include <QFrame>
#include <QPushButton>

#include "app/lessons/marking.h"
#include "app/lessons/student_report.h"
#include "ui/learn/answer_field.h"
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
    /// The box for a number. Null for other tasks.
    QWidget* answerField() const { return field_; }
    bool isSettled() const { return worker_.isIdle(); }

Q_SIGNALS:
    /// Its size may have changed.
    void answered();
    void attempted(const phantomscope::app::Attempt& attempt,
                   const std::optional<phantomscope::app::Situation>& situation);
    void answerShown();

private:
    QWidget* makeNumberAnswer();
    QWidget* makeChoices();
    /// The answer as it is recorded, and its value. Nothing, with a verdict that says why, if there is none yet.
    std::optional<std::pair<std::string, double>> takeAnswer(const app::Situation& situation);
    void mark(bool givingUp);
    void showVerdict(const QString& verdict, const char* role, const QString& advice = {});

    app::Step step_;
    std::function<app::Situation()> situation_;
    AnswerField* field_ = nullptr;
    std::optional<std::size_t> choice_;
    /// For the two meanings of a comma.
    std::array<QPushButton*, 2> meanings_{new QPushButton, new QPushButton};
    QPushButton* check_ = new QPushButton(tr("Check"));
    QLabel* verdict_ = makeParagraph();
    QLabel* advice_ = makeParagraph({}, "prose");
    QPushButton* giveUp_;
    int misses_ = 0;
    LatestJobWorker worker_{0};
};

}  // namespace phantomscope::ui
