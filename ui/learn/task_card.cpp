#include "ui/learn/task_card.h"

#include <QBoxLayout>
#include <QRadioButton>
#include <QStyle>

#include "app/lessons/typed_answer.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// The answer is offered only after the hint has had its chance.
constexpr int missesBeforeSolution = 2;

/// Such as "Views: 360; Water correction: on".
std::string settingsIn(const app::Step& step, const app::Scene& scene) {
    QStringList parts;
    for (const app::Control& control : step.controls) {
        const app::FieldPlace& place = control.place;
        if (!place.isIn(scene)) continue;
        const app::FieldValue value = place.field->get(scene, place.shape);
        const bool* flag = std::get_if<bool>(&value);
        parts << toQt(control.label) + ": " +
                     (place.isNumber()
                          ? (formatNumber(place.numberIn(scene), 9) + " " + toQt(place.field->unit)).trimmed()
                      : flag == nullptr ? toQt(std::get<std::string>(value))
                      : *flag           ? QObject::tr("on")
                                        : QObject::tr("off"));
    }
    return parts.join("; ").toStdString();
}

}  // namespace

TaskCard::TaskCard(app::Step step, std::function<app::Situation()> situation)
    : step_(std::move(step)), situation_(std::move(situation)), giveUp_(new QPushButton(tr("Show the Answer"))) {
    setProperty("role", "card");
    const app::Task::Kind kind = step_.task.kind;
    check_->setProperty("role", "primary");
    check_->setMinimumWidth(5 * fontMetrics().height());
    // Space, after a click on it, should still play the scan.
    for (QPushButton* button : {check_, giveUp_}) button->setFocusPolicy(Qt::TabFocus);
    check_->setObjectName("check answer");
    giveUp_->setObjectName("show answer");
    verdict_->setObjectName("verdict");
    advice_->setObjectName("advice");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 10);
    column->setSpacing(7);
    column->addWidget(makeLabel(kind == app::Task::Kind::Goal ? tr("Goal") : tr("Question"), "title"));
    column->addWidget(makeParagraph(toQt(step_.task.text), "prose"));
    if (kind == app::Task::Kind::Choice) column->addWidget(makeChoices());
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    kind == app::Task::Kind::Number ? row->addWidget(makeNumberAnswer(), 1) : row->addStretch();
    row->addWidget(check_);
    for (QWidget* part : std::initializer_list<QWidget*>{verdict_, advice_, giveUp_}) {
        column->addWidget(part);
        part->hide();
    }

    auto* meanings = new QHBoxLayout;
    column->addLayout(meanings);
    for (QPushButton* button : meanings_) {
        meanings->addWidget(button);
        button->setObjectName(button == meanings_[0] ? "comma groups" : "comma is decimal");
        button->hide();
        connect(button, &QPushButton::clicked, this, [this, button] {
            field_->setText(button->text());
            field_->setFocus();
            check();
        });
    }
    connect(check_, &QPushButton::clicked, this, &TaskCard::check);
    connect(giveUp_, &QPushButton::clicked, this, [this] { mark(true); });
    connect(&worker_, &LatestJobWorker::failed, this, [this](const QString& message) {
        showVerdict(tr("This cannot be checked."), "wrong", message);
        Q_EMIT answered();
    });
}

QWidget* TaskCard::makeNumberAnswer() {
    field_ = new AnswerField;
    field_->setObjectName("answer");
    field_->setAccessibleName(tr("Your answer"));
    const QString unit = toQt(step_.task.measure.unit());
    field_->setPlaceholderText(unit.isEmpty()  ? tr("Your answer")
                               : unit == "°"   ? tr("Your answer, in degrees")
                               : unit == "/mm" ? tr("Your answer, per mm")
                                               : tr("Your answer, in %1").arg(unit));
    connect(field_, &QLineEdit::returnPressed, this, &TaskCard::check);
    return field_;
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
        face->addWidget(makeParagraph(toQt(choice.text), "prose"));
        group->addButton(button, static_cast<int>(group->buttons().size()));
        column->addWidget(button);
    }
    connect(group, &QButtonGroup::idToggled, this, [this, group] {
        choice_ = group->checkedId();
        verdict_->hide();
        advice_->hide();
    });
    return list;
}

std::optional<std::pair<std::string, double>> TaskCard::takeAnswer(const app::Situation& situation) {
    const app::Task& task = step_.task;
    if (task.kind == app::Task::Kind::Goal) return std::pair(settingsIn(step_, situation.scene), 0.0);
    if (choice_) return std::pair(task.choices.at(*choice_).text, static_cast<double>(*choice_));
    if (field_ == nullptr || field_->text().trimmed().isEmpty()) {
        showVerdict(field_ == nullptr ? tr("Choose an answer first.") : tr("Type a number first."), "wrong");
        return std::nullopt;
    }
    try {
        const std::string typed = field_->text().trimmed().toStdString();
        const std::vector<app::TypedNumber> numbers = app::numbersTypedIn(typed, task.measure.typedUnit());
        if (numbers.size() == 1) return std::pair(typed, numbers.front().value);
        showVerdict(tr("The comma could mean either. Which is it?"), "title");
        for (std::size_t index = 0; index < meanings_.size(); ++index) {
            meanings_.at(index)->setText(toQt(numbers[index].plain));
            meanings_.at(index)->show();
        }
    } catch (const app::InputError& error) {
        showVerdict(sentenceOf(error), "wrong");
    }
    return std::nullopt;
}

void TaskCard::mark(bool givingUp) {
    // That would take the keyboard from the answer's own box.
    if (field_ == nullptr || !field_->hasFocus()) TextField::commitFocused();
    const app::Situation situation = situation_();
    const auto answer = givingUp ? std::pair(std::string(), 0.0) : takeAnswer(situation);
    if (answer && step_.task.measure.reconstructs()) showVerdict(tr("Reconstructing…"), "title");
    Q_EMIT answered();
    if (!answer) return;
    worker_.submit(
        [this, givingUp, answer = *answer, situation](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
            const double value = app::valueOf(step_, situation, stop);
            const app::Mark mark =
                givingUp ? app::solutionOf(step_.task, value) : app::markOf(step_.task, value, answer.second);
            return [this, givingUp, answer, situation, mark] {
                const bool isGoal = step_.task.kind == app::Task::Kind::Goal;
                showVerdict(toQt(mark.verdict), mark.right ? "right" : givingUp ? "title" : "wrong", toQt(mark.advice));
                setRole(*check_, mark.right ? "" : "primary");
                misses_ = mark.right || givingUp ? 0 : misses_ + 1;
                giveUp_->setVisible(misses_ >= missesBeforeSolution && !isGoal);
                givingUp ? Q_EMIT answerShown()
                         : Q_EMIT attempted({answer.first, mark.right, mark.verdict},
                                            isGoal ? std::optional(situation) : std::nullopt);
                Q_EMIT answered();
            };
        });
}

void TaskCard::showVerdict(const QString& verdict, const char* role, const QString& advice) {
    verdict_->setText(verdict);
    setRole(*verdict_, role);
    for (QPushButton* button : meanings_) button->hide();
    verdict_->show();
    advice_->setText(advice);
    advice_->setVisible(!advice.isEmpty());
}

}  // namespace phantomscope::ui
