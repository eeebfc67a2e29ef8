#include "ui/learn/lesson_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QInputDialog>
#include <QScrollBar>
#include <QStyle>
#include <QTimer>
#include <QToolButton>

#include "app/base/errors.h"
#include "app/lessons/artefact_case.h"
#include "ui/learn/lesson_control.h"
#include "ui/learn/report_pdf.h"
#include "ui/widgets/dock.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

QLabel* makeMutedParagraph(const QString& text) {
    QLabel* label = makeParagraph(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

/// Its face is a column that starts with the title and the summary.
QPushButton* makeCard(const QString& name, const QString& title, const QString& summary) {
    auto* button = new Roomy<QPushButton>;
    button->setProperty("role", "card");
    button->setObjectName(name);
    button->setAccessibleName(title);
    button->setCursor(Qt::PointingHandCursor);
    auto* face = new QVBoxLayout(button);
    face->setContentsMargins(10, 6, 10, 5);
    face->setSpacing(1);
    face->addWidget(makeParagraph(title, "title"));
    if (!summary.isEmpty()) face->addWidget(makeMutedParagraph(summary));
    return button;
}

}  // namespace

LessonPanel::LessonPanel(Editor& editor, Course& course, HomeworkActions& homework,
                         std::function<app::Situation()> situation, std::function<QImage()> picture, QMenu* menu)
    : editor_(editor),
      course_(course),
      homework_(homework),
      situation_(std::move(situation)),
      picture_(std::move(picture)),
      scroller_(qobject_cast<QScrollArea*>(makeScroller(new QWidget))) {
    setFocusPolicy(Qt::ClickFocus);
    setMinimumWidth(17 * fontMetrics().height());
    scroller_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    addActions(menu);
    footer_ = makeFooter();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(scroller_, 1);
    column->addWidget(footer_);
    connect(&course, &Course::progressChanged, this,
            [this] { course_.step() != nullptr ? showProgress() : rebuild(); });
    for (QAction* action : {check_, previous_, next_, again_}) action->setEnabled(false);
}

void LessonPanel::addActions(QMenu* menu) {
    list_ = menu->addAction(tr("All &Lessons"), Qt::CTRL | Qt::Key_L, this, [this] {
        course_.close();
        Q_EMIT listWanted();
    });
    open_ = menu->addAction(tr("&Open a Lesson…"), this, [this] {
        const QString path =
            QFileDialog::getOpenFileName(window(), tr("Open a Lesson"), {}, tr("Lessons (*.json);;All files (*)"));
        if (!path.isEmpty()) open(path);
    });
    exercise_ = menu->addAction(tr("Name the A&rtefact"), this, [this] { course_.startCase(); });
    menu->addAction(tr("Go to a Ca&se…"), this, [this] {
        bool given = false;
        const int number = QInputDialog::getInt(window(), tr("Name the Artefact"),
                                                tr("A case is the same on every machine. Its number:"), 1, 1,
                                                app::mostArtefactCases, 1, &given);
        if (given) course_.startCase(number);
    });
    menu->addAction(tr("&Forget My Progress…"), this, [this] {
        if (showMessage(window(), QMessageBox::Question, tr("Forget your progress?"),
                        tr("Your attempts and your name will be erased, and lesson files will leave the list."),
                        QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes) {
            course_.forgetProgress();
        }
    });
    menu->addSeparator();
    check_ = menu->addAction(tr("&Check the Answer"), Qt::CTRL | Qt::Key_Return, this, [this] { card_->check(); });
    next_ = menu->addAction(tr("&Next Step"), Qt::ALT | Qt::Key_Right, this, &LessonPanel::goOn);
    previous_ = menu->addAction(tr("&Previous Step"), Qt::ALT | Qt::Key_Left, this,
                                [this] { course_.goTo(course_.stepIndex() - 1); });
    again_ = menu->addAction(themedIcon("restart"), tr("Start the Step &Again"), this,
                             [this] { course_.goTo(course_.stepIndex()); });
}

QWidget* LessonPanel::makeFooter() {
    const auto makeButton = [](QAction* action, const QString& text) {
        QPushButton* button = makePushButton(action);
        button->setText(text);
        button->setFocusPolicy(Qt::TabFocus);
        button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
        return button;
    };
    auto* footer = new QWidget;
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(12, 6, 12, 8);
    row->addWidget(makeButton(list_, tr("Lessons")));
    row->addWidget(makeToolButton(again_));
    row->addStretch();
    row->addWidget(makeButton(previous_, tr("Back")));
    nextButton_ = makeButton(next_, tr("Next"));
    nextButton_->setObjectName("next step");
    row->addWidget(nextButton_);
    for (QPushButton* button : footer->findChildren<QPushButton*>())
        button->setMinimumWidth(9 * fontMetrics().height() / 2);
    return footer;
}

void LessonPanel::open(const QString& path) {
    attempt([&] { course_.openFile(path); });
}

void LessonPanel::attempt(const std::function<void()>& start) {
    try {
        start();
        const Course::Entry& entry = *course_.current();
        if (entry.lesson.variesByStudent && entry.student.isEmpty()) {
            homework_.askForName(tr("This lesson's numbers depend on your name:"))
                ? course_.openFile(QString(entry.path))
                : course_.close();
        }
    } catch (const app::InputError& error) {
        showMessage(window(), QMessageBox::Warning, tr("The lesson was not opened."), sentenceOf(error));
    }
}

void LessonPanel::showEvent(QShowEvent* /*event*/) {
    if (!built_) rebuild();
}

void LessonPanel::takeFocus() {
    (card_ != nullptr && card_->answerField() != nullptr ? card_->answerField() : this)->setFocus();
}

void LessonPanel::goOn() {
    const std::size_t next = course_.stepIndex() + 1;
    if (next < course_.current()->lesson.steps.size()) return course_.goTo(next);
    if (course_.current()->caseNumber) return course_.startCase();
    card_ != nullptr ? rebuild(true) : course_.close();
}

void LessonPanel::rebuild(bool asSummary) {
    built_ = true;
    // Later, since one of its buttons may be what asked for this.
    QWidget* old = scroller_->takeWidget();
    for (QWidget* part : old->findChildren<QWidget*>()) {
        editor_.disconnect(part);
        editor_.gantry().disconnect(part);
    }
    if (card_ != nullptr) card_->disconnect(this);
    card_.clear();
    old->deleteLater();

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(12, 0, 12, 8);
    const bool inLesson = course_.step() != nullptr && editor_.showsLesson();
    !inLesson ? fillList(column) : asSummary ? fillSummary(column) : fillStep(column);
    column->addStretch();
    scroller_->setWidget(page);
    page->setAutoFillBackground(false);
    footer_->setVisible(inLesson);
    for (QAction* action : {next_, again_}) action->setEnabled(inLesson);
    check_->setEnabled(card_ != nullptr);
    previous_->setEnabled(card_ != nullptr && course_.stepIndex() > 0);
}

void LessonPanel::fillSummary(QLayout* column) {
    const app::Lesson& lesson = course_.current()->lesson;
    column->setSpacing(6);
    column->addWidget(makeParagraph(toQt(lesson.title), "headline"));
    QLabel* score = makeParagraph(scoreOf(lesson, course_.work()), "prose");
    score->setObjectName("score");
    column->addWidget(score);
    for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
        const app::StepWork* work = course_.work().find(lesson.steps[index].title);
        QPushButton* card =
            makeCard(QString("step %1").arg(index),
                     QString("%1. %2").arg(QString::number(index + 1), toQt(lesson.steps[index].title)), {});
        card->layout()->addWidget(makeParagraph(outcomeOf(work), earnsMark(work) ? "right" : "notice"));
        connect(card, &QPushButton::clicked, this, [this, index] { course_.goTo(index); });
        column->addWidget(card);
    }
    column->addWidget(makePushButton(homework_.exportAction()));
    const std::size_t next = course_.current() - course_.entries().data() + 1;
    if (next < course_.entries().size() && course_.entries()[next].path.isEmpty()) {
        QPushButton* card = makeCard("next lesson", tr("Next: %1").arg(toQt(course_.entries()[next].lesson.title)),
                                     toQt(course_.entries()[next].lesson.summary));
        connect(card, &QPushButton::clicked, this, [this, next] { course_.start(next); });
        column->addWidget(card);
    }
    nextButton_->setText(tr("Close"));
    setFocus();
}

void LessonPanel::fillList(QLayout* column) {
    column->setSpacing(5);
    const std::vector<Course::Entry>& entries = course_.entries();
    QString lastPart;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Course::Entry& entry = entries[index];
        const QString title = toQt(entry.lesson.title);
        const QString part = entry.lesson.part.empty() ? tr("Your lesson files") : toQt(entry.lesson.part);
        if (std::exchange(lastPart, part) != part) column->addWidget(makeParagraph(part, "heading"));
        QPushButton* button =
            makeCard(QString("lesson %1").arg(index),
                     entry.path.isEmpty() ? QString("%1. %2").arg(QString::number(index + 1), title) : title,
                     toQt(entry.lesson.summary));
        if (!entry.path.isEmpty()) button->setToolTip(plainToolTip(entry.path));
        auto* strip = new StepStrip;
        strip->display(Course::solvedIn(entry), entry.lesson.steps.size());
        button->layout()->addWidget(strip);
        connect(button, &QPushButton::clicked, this, [this, index] { attempt([&] { course_.start(index); }); });
        column->addWidget(button);
    }
    column->addWidget(makeParagraph(tr("Practice"), "heading"));
    QPushButton* exercise =
        makeCard("name the artefact", tr("Name the artefact"), tr("Endless cases, each with one hidden fault"));
    connect(exercise, &QPushButton::clicked, exercise_, &QAction::trigger);
    column->addWidget(exercise);
    column->addWidget(makeMutedParagraph(tr("Your own scene is set aside during a lesson, and comes back as it was.")));
    column->addWidget(makePushButton(open_));
}

void LessonPanel::fillStep(QLayout* column) {
    const app::Lesson& lesson = course_.current()->lesson;
    const app::Step& step = *course_.step();
    column->setSpacing(8);
    strip_ = new StepStrip;
    column->addWidget(makeMutedParagraph(
        tr("%1, step %2 of %3")
            .arg(toQt(lesson.title), QString::number(course_.stepIndex() + 1), QString::number(lesson.steps.size()))));
    column->addWidget(strip_);
    column->addWidget(makeParagraph(toQt(step.title), "headline"));
    for (const QString& text : toQt(step.text).split("\n\n")) column->addWidget(makeParagraph(text, "prose"));
    card_ = new TaskCard(step, situation_);
    for (const app::Control& control : step.controls) column->addWidget(makeLessonControl(editor_, control));
    column->addWidget(card_);
    nextButton_->setText(course_.stepIndex() + 1 < lesson.steps.size() ? tr("Next")
                         : course_.current()->caseNumber               ? tr("Next Case")
                                                                       : tr("Finish"));
    showProgress();

    connect(card_, &TaskCard::attempted, this,
            [this](const app::Attempt& attempt, const std::optional<app::Situation>& situation) {
                course_.addAttempt(attempt, situation, course_.current()->caseNumber ? QImage() : picture_());
            });
    connect(card_, &TaskCard::answerShown, this, [this] { course_.noteAnswerShown(); });
    connect(card_, &TaskCard::answered, this, [this] {
        // Once the layout has made room for the verdict.
        QTimer::singleShot(30, this, [bar = scroller_->verticalScrollBar()] { bar->setValue(bar->maximum()); });
    });
}

void LessonPanel::showProgress() {
    if (card_ == nullptr) return;
    const std::vector<bool> solved = Course::solvedIn(*course_.current());
    strip_->display(solved, course_.stepIndex());
    setRole(*nextButton_, solved[course_.stepIndex()] ? "primary" : "");
}

}  // namespace phantomscope::ui
