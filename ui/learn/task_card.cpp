#include "ui/learn/task_card.h"

#include <QBoxLayout>
#include <QRadioButton>
#include <QStyle>

#include "ui/widgets/number_field.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// The answer is offered only after the hint has had its chance.
constexpr int missesBeforeSolution = 2;

}  // namespace

TaskCard::TaskCard(app::Step step, std::function<app::Situation()> situation)
    : step_(std::move(step)), situation_(std::move(situation)), giveUp_(new QPushButton(tr("Show the Answer"))) {
    setProperty("role", "card");
    const app::Task::Kind kind = step_.task.kind;
    auto* check = new QPushButton(tr("Check"));
    check->setProperty("role", "primary");
    check->setMinimumWidth(5 * fontMetrics().height());
    // Space, after a click on it, should still play the scan.
    for (QPushButton* button : {check, giveUp_}) button->setFocusPolicy(Qt::TabFocus);
    check->setObjectName("check answer");
    giveUp_->setObjectName("show answer");
    verdict_->setObjectName("verdict");
    advice_->setObjectName("advice");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 10);
    column->setSpacing(7);
    column->addWidget(makeLabel(kind == app::Task::Kind::Goal ? tr("Goal") : tr("Question"), "title"));
    column->addWidget(makeParagraph(toQt(step_.task.text)));
    if (kind == app::Task::Kind::Choice) column->addWidget(makeChoices());
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    kind == app::Task::Kind::Number ? row->addWidget(makeNumberAnswer(), 1) : row->addStretch();
    row->addWidget(check);
    for (QWidget* part : std::initializer_list<QWidget*>{verdict_, advice_, giveUp_}) {
        column->addWidget(part);
        part->hide();
    }

    connect(check, &QPushButton::clicked, this, &TaskCard::check);
    connect(giveUp_, &QPushButton::clicked, this, [this] { mark(true); });
    connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
        showVerdict(tr("This cannot be checked."), "wrong", message);
        Q_EMIT marked(false);
    });
}

QWidget* TaskCard::makeNumberAnswer() {
    auto* field = new NumberField({.unit = toQt(step_.task.measure.unit()), .range = {-1e15, 1e15}});
    field->setObjectName("answer");
    field->setAccessibleName(tr("Your answer"));
    field->setMixed(true);
    field->setPlaceholderText(tr("Your answer"));
    connect(field, &NumberField::edited, this, [this, field](double value) {
        answer_ = value;
        unreadable_.clear();
        field->setMixed(false);
        field->setValue(value);
    });
    connect(field, &NumberField::unreadable, this, [this, field](const QString& message) {
        answer_.reset();
        unreadable_ = message;
        field->setMixed(true);
        field->setPlaceholderText(tr("Your answer"));
        showVerdict(message, "wrong");
    });
    connect(field, &QLineEdit::returnPressed, this, &TaskCard::check);
    return field;
}

QWidget* TaskCard::makeChoices() {
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->setSpacing(2);
    auto* group = new QButtonGroup(list);
    for (const app::Choice& choice : step_.task.choices) {
        auto* button = new Roomy<QRadioButton>;
        button->setAccessibleName(toQt(choice.text));
        auto* face = new QVBoxLayout(button);
        face->setContentsMargins(style()->pixelMetric(QStyle::PM_ExclusiveIndicatorWidth) + 8, 2, 0, 2);
        face->addWidget(makeParagraph(toQt(choice.text)));
        group->addButton(button, static_cast<int>(group->buttons().size()));
        column->addWidget(button);
    }
    connect(group, &QButtonGroup::idToggled, this, [this, group] { answer_ = group->checkedId(); });
    return list;
}

void TaskCard::mark(bool givingUp) {
    TextField::commitFocused();
    const app::Task::Kind kind = step_.task.kind;
    if (!givingUp && kind != app::Task::Kind::Goal && !answer_) {
        const QString missing =
            kind == app::Task::Kind::Choice ? tr("Choose an answer first.") : tr("Type a number first.");
        showVerdict(unreadable_.isEmpty() ? missing : unreadable_, "wrong");
        Q_EMIT marked(false);
        return;
    }
    if (step_.task.measure.kind->reconstructs) showVerdict(tr("Reconstructing…"), "title");
    worker_.submit([this, givingUp, answer = answer_.value_or(0),
                    situation = situation_()](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        const double value = app::valueOf(step_, situation, stop);
        return [this, givingUp,
                mark = givingUp ? app::solutionOf(step_.task, value) : app::markOf(step_.task, value, answer)] {
            showVerdict(toQt(mark.verdict), mark.right ? "right" : givingUp ? "title" : "wrong", toQt(mark.advice));
            misses_ = mark.right || givingUp ? 0 : misses_ + 1;
            giveUp_->setVisible(misses_ >= missesBeforeSolution && step_.task.kind != app::Task::Kind::Goal);
            Q_EMIT marked(mark.right);
        };
    });
}

void TaskCard::showVerdict(const QString& verdict, const char* role, const QString& advice) {
    verdict_->setText(verdict);
    verdict_->setProperty("role", role);
    verdict_->style()->unpolish(verdict_);
    verdict_->style()->polish(verdict_);
    verdict_->show();
    advice_->setText(advice);
    advice_->setVisible(!advice.isEmpty());
}

}  // namespace phantomscope::ui
