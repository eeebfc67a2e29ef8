#include "ui/learn/lesson_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QScrollBar>
#include <QStyle>
#include <QTimer>
#include <QToolButton>

#include "app/base/errors.h"
#include "ui/learn/lesson_control.h"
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

}  // namespace

LessonPanel::LessonPanel(Editor& editor, Course& course, std::function<app::Situation()> situation, QMenu* menu)
    : editor_(editor),
      course_(course),
      situation_(std::move(situation)),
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
    menu->addAction(tr("&Forget My Progress…"), this, [this] {
        if (showMessage(window(), QMessageBox::Question, tr("Forget your progress?"),
                        tr("Every step will be unsolved again, and lesson files will leave the list."),
                        QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes) {
            course_.forgetProgress();
        }
    });
    menu->addSeparator();
    check_ = menu->addAction(tr("&Check the Answer"), Qt::CTRL | Qt::Key_Return, this, [this] { card_->check(); });
    next_ = menu->addAction(tr("&Next Step"), Qt::ALT | Qt::Key_Right, this, [this] {
        const std::size_t next = course_.stepIndex() + 1;
        next < course_.current()->lesson.steps.size() ? course_.goTo(next) : course_.close();
    });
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
        button->setMinimumWidth(4 * fontMetrics().height());
    return footer;
}

void LessonPanel::open(const QString& path) {
    attempt([&] { course_.openFile(path); });
}

void LessonPanel::attempt(const std::function<void()>& start) {
    try {
        start();
    } catch (const app::InputError& error) {
        showMessage(window(), QMessageBox::Warning, tr("The lesson was not opened."), sentenceOf(error));
    }
}

void LessonPanel::showEvent(QShowEvent* /*event*/) {
    if (!built_) rebuild();
}

void LessonPanel::rebuild() {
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
    inLesson ? fillStep(column) : fillList(column);
    column->addStretch();
    scroller_->setWidget(page);
    page->setAutoFillBackground(false);
    footer_->setVisible(inLesson);
    for (QAction* action : {check_, next_, again_}) action->setEnabled(inLesson);
    previous_->setEnabled(inLesson && course_.stepIndex() > 0);
}

void LessonPanel::fillList(QLayout* column) {
    column->setSpacing(5);
    const std::vector<Course::Entry>& entries = course_.entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Course::Entry& entry = entries[index];
        const QString title = toQt(entry.lesson.title);
        auto* button = new Roomy<QPushButton>;
        button->setProperty("role", "card");
        button->setObjectName(QString("lesson %1").arg(index));
        button->setAccessibleName(title);
        button->setCursor(Qt::PointingHandCursor);
        if (!entry.path.isEmpty()) button->setToolTip(plainToolTip(entry.path));
        auto* strip = new StepStrip;
        strip->display(Course::solvedIn(entry), entry.lesson.steps.size());
        auto* face = new QVBoxLayout(button);
        face->setContentsMargins(10, 6, 10, 5);
        face->setSpacing(1);
        face->addWidget(makeParagraph(
            entry.path.isEmpty() ? QString("%1. %2").arg(QString::number(index + 1), title) : title, "title"));
        if (!entry.lesson.summary.empty()) face->addWidget(makeMutedParagraph(toQt(entry.lesson.summary)));
        face->addWidget(strip);
        connect(button, &QPushButton::clicked, this, [this, index] { attempt([&] { course_.start(index); }); });
        column->addWidget(button);
    }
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
    for (const QString& text : toQt(step.text).split("\n\n")) column->addWidget(makeParagraph(text));
    card_ = new TaskCard(step, situation_);
    for (const app::Control& control : step.controls) column->addWidget(makeLessonControl(editor_, control));
    column->addWidget(card_);
    nextButton_->setText(course_.stepIndex() + 1 < lesson.steps.size() ? tr("Next") : tr("Finish"));
    showProgress();

    connect(card_, &TaskCard::marked, this, [this](bool right) {
        if (right) course_.markSolved();
        // Once the layout has made room for the verdict.
        QTimer::singleShot(30, this, [bar = scroller_->verticalScrollBar()] { bar->setValue(bar->maximum()); });
    });
}

void LessonPanel::showProgress() {
    if (card_ == nullptr) return;
    const std::vector<bool> solved = Course::solvedIn(*course_.current());
    strip_->display(solved, course_.stepIndex());
    nextButton_->setProperty("role", solved[course_.stepIndex()] ? "primary" : "");
    nextButton_->style()->unpolish(nextButton_);
    nextButton_->style()->polish(nextButton_);
}

}  // namespace phantomscope::ui
