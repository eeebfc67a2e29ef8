#include "app/lessons/lesson_check.h"

#include "app/base/text_parsing.h"
#include "app/lessons/goal_search.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/marking.h"

#include <fmt/ranges.h>

namespace phantomscope::app {
namespace {

constexpr int madeUpNames = 8;

bool offersEditors(const Step& step) {
    return std::ranges::any_of(step.panes, [](Pane pane) { return pane >= Pane::Phantom && pane <= Pane::Beam; });
}

/// The status, the value and the message.
Report outcomeOf(const Step& step, const gpu::StopCheck& stop) {
    const auto outcome = [](std::string_view status, const Report& value, const std::string& message) {
        return Report{{"status", status}, {"value", value}, {"message", message}};
    };
    try {
        if (step.task.kind != Task::Kind::Goal) {
            const double value = valueOf(step, {}, stop);
            return outcome("ok", value, solutionOf(step.task, value).verdict);
        }
        const GoalSearch found = searchForGoal(step, stop);
        const std::string statement = statementOf(step.task.measure, found.value);
        const std::string how =
            found.settings.empty() ? "at the start" : fmt::format("with {}", fmt::join(found.settings, ", "));
        if (found.reached && found.settings.empty())
            return outcome("doubt", found.value, "The goal is met at the start: " + statement + ".");
        if (found.reached) return outcome("ok", found.value, fmt::format("The goal is met {}: {}.", how, statement));
        return outcome(offersEditors(step) ? "doubt" : "fault", found.value,
                       fmt::format("The controls do not reach the goal. At best, {}, {}.{}", how, statement,
                                   offersEditors(step) ? " The step's editors were not tried." : ""));
    } catch (const InputError& error) {
        return outcome("fault", nullptr, fmt::format("It cannot be computed: {}.", error.what()));
    }
}

}  // namespace

Report checkLesson(const std::string& lesson, std::vector<std::string> students, const gpu::StopCheck& stop) {
    const std::string text = textOfLesson(lesson);
    const Lesson plain = inFile(lesson, [&] { return lessonFromText(text); });
    if (!plain.variesByStudent) students.clear();
    if (students.empty()) {
        students = {""};
        for (int name = 1; plain.variesByStudent && name <= madeUpNames; ++name)
            students.push_back(fmt::format("Student {}", name));
    }
    Report check{{"lesson", plain.title}, {"passed", true}, {"steps", Report::array()}};
    for (const std::string& student : students) {
        const Lesson varied = located([&] { return fmt::format("{:?}, for {:?}", lesson, student); },
                                      [&] { return lessonFromText(text, student); });
        for (const Step& step : varied.steps) {
            Report row{{"step", &step - varied.steps.data() + 1}, {"title", step.title}, {"student", student}};
            row.update(outcomeOf(step, stop));
            if (row["status"] == "fault") check["passed"] = false;
            check["steps"].push_back(std::move(row));
        }
    }
    return check;
}

std::string textOfCheckedSteps(const Report& check) {
    std::string text, student;
    for (const Report& row : check["steps"]) {
        if (const auto name = row["student"].get<std::string>(); std::exchange(student, name) != name)
            text += fmt::format("For {:?}:\n", student);
        // Control characters in a choice's text must not reach the terminal.
        const std::string message = fmt::format("{:?}", row["message"].get<std::string>());
        text += fmt::format("{:5}  {}. {:?}: {}\n", row["status"].get<std::string>(), row["step"].dump(),
                            row["title"].get<std::string>(), message.substr(1, message.size() - 2));
    }
    return text;
}

std::string textOfLessonCheck(const Report& check) {
    return textOfCheckedSteps(check) +
           (check["passed"].get<bool>() ? "The lesson passes.\n" : "The lesson has faults.\n");
}

}  // namespace phantomscope::app
