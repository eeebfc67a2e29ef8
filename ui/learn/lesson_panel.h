#pragma once

#include <QMenu>
#include <QPointer>
#include <QScrollArea>

#include "ui/document/editor.h"
#include "ui/learn/course.h"
#include "ui/learn/homework_actions.h"
#include "ui/learn/task_card.h"

namespace phantomscope::ui {

/// The list of lessons, or the step that the student is at.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    /// Its actions are also put in `menu`.
    /// `situation` says where the student stands, and `picture` what they see.
    LessonPanel(Editor& editor, Course& course, HomeworkActions& homework, std::function<app::Situation()> situation,
                std::function<QImage()> picture, QMenu* menu);

    /// Shows the course as it stands. The step's scene must be the document's by now.
    void rebuild() { rebuild(false); }
    /// Gives the keyboard to the box for the answer, if there is one.
    void takeFocus();
    /// If the file cannot be read, a message says why.
    void open(const QString& path);
    bool isSettled() const { return card_ == nullptr || card_->isSettled(); }

Q_SIGNALS:
    void listWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addActions(QMenu* menu);
    void rebuild(bool asSummary);
    void goOn();
    void fillList(QLayout* column);
    void fillSummary(QLayout* column);
    void fillStep(QLayout* column);
    QWidget* makeFooter();
    void attempt(const std::function<void()>& start);
    void showProgress();

    Editor& editor_;
    Course& course_;
    HomeworkActions& homework_;
    std::function<app::Situation()> situation_;
    std::function<QImage()> picture_;
    QScrollArea* scroller_;
    QAction* list_ = nullptr;
    QAction* open_ = nullptr;
    QAction* exercise_ = nullptr;
    QAction* check_ = nullptr;
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* again_ = nullptr;
    QWidget* footer_ = nullptr;
    QPushButton* nextButton_ = nullptr;
    QPointer<StepStrip> strip_;
    QPointer<TaskCard> card_;
    bool built_ = false;
};

}  // namespace phantomscope::ui
