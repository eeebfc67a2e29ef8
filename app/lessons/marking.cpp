#include "app/lessons/marking.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

constexpr double usualTolerance = 0.02;

std::string withUnit(const Measure& measure, double value) {
    const std::string_view unit = measure.unit();
    if (unit == "HU") value = std::round(value * 10) / 10;
    const std::string number = std::abs(value) >= 1000 ? fmt::format("{:.0f}", value)
                                                       : fmt::format("{:.4g}", std::abs(value) < 1e-9 ? 0 : value);
    return fmt::format("{}{}{}", number, unit.empty() || unit == "°" ? "" : " ", unit);
}

const Choice& rightChoice(const Task& task, double value) {
    const auto found =
        std::ranges::find_if(task.choices, [&](const Choice& choice) { return choice.bounds.holds(value); });
    if (found == task.choices.end())
        throw InputError("{}, which the bounds of none of the choices hold", statementOf(task.measure, value));
    return *found;
}

}  // namespace

std::string statementOf(const Measure& measure, double value) {
    if (measure.kind == &nothingMeasured()) return {};
    return fmt::format("{} is {}", measure.label(), withUnit(measure, value));
}

Situation situationOf(const Step& step) {
    return {*step.task.scene, step.view.position, step.view.cell, step.view.how};
}

double valueOf(const Step& step, const Situation& students, const gpu::StopCheck& stop) {
    const Task& task = step.task;
    const double value = task.measure.valueIn(task.kind == Task::Kind::Goal ? students : situationOf(step), stop);
    if (task.kind == Task::Kind::Choice) rightChoice(task, value);
    return value;
}

Mark markOf(const Task& task, double value, double answer) {
    const std::string statement = statementOf(task.measure, value);
    Mark right{true, statement.empty() ? "Right." : fmt::format("Right: {}.", statement), task.explanation};
    if (task.kind == Task::Kind::Goal) {
        if (task.bounds.holds(value)) return right;
        return {false,
                fmt::format("Not yet: {}, which is too {}.", statement, value < task.bounds.least ? "low" : "high"),
                task.hint};
    }
    if (task.kind == Task::Kind::Choice) {
        const Choice& chosen = task.choices.at(static_cast<std::size_t>(answer));
        if (&chosen == &rightChoice(task, value)) return right;
        return {false, "Not that one.", chosen.hint.empty() ? task.hint : chosen.hint};
    }
    if (std::abs(answer - value) <= task.tolerance.value_or(usualTolerance * std::abs(value)) + 1e-9) return right;
    return {false, answer < value ? "Too low." : "Too high.", task.hint};
}

Mark solutionOf(const Task& task, double value) {
    const std::string choice =
        task.kind == Task::Kind::Choice ? fmt::format(" is “{}”", rightChoice(task, value).text) : "";
    const std::string statement = statementOf(task.measure, value);
    return {false, fmt::format("The answer{}{}{}.", choice, statement.empty() ? "" : ": ", statement),
            task.explanation};
}

}  // namespace phantomscope::app
