#include "app/lessons/grade.h"

#include "app/base/text_file.h"
#include "app/base/text_parsing.h"
#include "app/commands/output_files.h"
#include "app/io/tables/spreadsheet_text.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/marking.h"
#include "app/lessons/student_report.h"
#include "app/lessons/typed_answer.h"
#include "app/lessons/variation.h"

#include <fmt/ranges.h>
#include <set>

namespace phantomscope::app {
namespace {

/// A report comes from someone else, and its scene must not keep the teacher waiting for hours.
constexpr double mostTimesTheWork = 1000;

double workOf(const Scene& scene, const MethodOptions& how) {
    const Scanner& scanner = scene.scanner;
    return 1.0 * scanner.trajectory.viewCount() * scanner.detector.columns * std::pow(scanner.detector.subsamples, 2) *
           static_cast<double>(scene.phantom.shapes.size() + 10) * std::max(how.iterations.value_or(0) / 40, 1);
}

/// Whether the student's scene is the step's, but for the step's controls.
bool keepsToControls(const Step& step, const Scene& students) {
    Scene expected = *step.scene;
    for (const Control& control : step.controls) {
        const FieldPlace& place = control.place;
        if (!place.isIn(students)) return false;
        place.field->set(expected, place.shape,
                         place.isNumber() ? place.valueWith(expected, place.numberIn(students))
                                          : place.field->get(students, place.shape));
    }
    expected.measurements = students.measurements;
    return expected == students;
}

bool isRightAnswer(const Task& task, double value, const std::string& answer) {
    if (task.kind == Task::Kind::Choice) {
        const auto found = std::ranges::find(task.choices, answer, &Choice::text);
        return found != task.choices.end() &&
               markOf(task, value, static_cast<double>(found - task.choices.begin())).right;
    }
    const std::vector<TypedNumber> meanings = numbersTypedIn(answer, task.measure.typedUnit());
    return meanings.size() == 1 && markOf(task, value, meanings.front().value).right;
}

/// Marks one student's work.
class Marker {
public:
    explicit Marker(const Request& request) : request_(request) {}

    /// Throws InputError for a report that is not of this lesson.
    Report rowOf(const Lesson& lesson, const StudentReport& report) {
        if (report.lesson != lesson.title) throw InputError("it is a report on {:?}", excerpt(report.lesson));
        if (lesson.variesByStudent) values_.clear();
        remarks_.clear();
        if (!names_.insert(plainNameOf(report.student)).second)
            remarks_.emplace_back("an earlier report has this name");
        for (const StepWork& work : report.steps) {
            if (std::ranges::count(lesson.steps, work.title, &Step::title) == 0)
                remarks_.push_back(fmt::format("the lesson has no step {:?}", excerpt(work.title)));
        }
        std::vector<int> steps;
        std::size_t marks = 0, atOnce = 0, attempts = 0;
        for (const Step& step : lesson.steps) {
            const StepWork* work = report.find(step.title);
            const bool right = work != nullptr && earnsMark(step, *work, steps.size() + 1);
            steps.push_back(right ? 1 : 0);
            marks += steps.back();
            atOnce += right && work->attempts.size() == 1 ? 1 : 0;
            attempts += work != nullptr ? work->attempts.size() : 0;
        }
        return {{"marks", marks},
                {"at_first_try", atOnce},
                {"attempts", attempts},
                {"steps", steps},
                {"remarks", remarks_}};
    }

private:
    bool earnsMark(const Step& step, const StepWork& work, std::size_t number) {
        const auto remark = [&](std::string_view text) {
            remarks_.push_back(fmt::format("step {}: {}", number, text));
        };
        if (work.answerShown) remark("the answer was shown");
        if (work.answerShown || work.attempts.empty()) return false;
        try {
            const bool isGoal = step.task.kind == Task::Kind::Goal;
            const bool right = isGoal ? meetsGoal(step, work, remark)
                                      : isRightAnswer(step.task, answerTo(step), work.attempts.back().answer);
            if (right != work.isSolved())
                remark(right ? "right, though the report says wrong" : "wrong, though the report says right");
            return right;
        } catch (const InputError& error) {
            remark(error.what());
            return false;
        }
    }

    bool meetsGoal(const Step& step, const StepWork& work, const std::function<void(std::string_view)>& remark) const {
        if (!work.situation) throw InputError("the report lacks the scene");
        Situation at = *work.situation;
        at.scene.scanner.trueMount = step.scene->scanner.trueMount;
        if (workOf(at.scene, at.how) > mostTimesTheWork * workOf(*step.scene, step.view.how))
            throw InputError("the scene is over {} times as much work as the step's, and was not measured",
                             mostTimesTheWork);
        if (!keepsToControls(step, at.scene)) remark("the scene was changed beyond the step's controls");
        return step.task.bounds.holds(valueOf(step, at, request_.interrupted));
    }

    double answerTo(const Step& step) {
        if (!values_.contains(step.title)) values_[step.title] = valueOf(step, {}, request_.interrupted);
        return values_[step.title];
    }

    const Request& request_;
    std::map<std::string, double> values_;
    std::set<std::string> names_;
    std::vector<std::string> remarks_;
};

std::string remarksOf(const Report& row) {
    return fmt::format("{}", fmt::join(row["remarks"].get<std::vector<std::string>>(), "; "));
}

std::string tableOfMarks(const Report& marks) {
    const auto cellOf = [](const Report& value) {
        return value.is_null() ? "" : value.is_string() ? textCell(value.get<std::string>(), ',') : value.dump();
    };
    // Without the byte-order mark, Excel misreads names that are not ASCII.
    std::string text = "\xEF\xBB\xBFstudent,marks,out_of,at_first_try,attempts";
    for (const Report& title : marks["steps"]) text += ',' + cellOf(title);
    text += ",remarks,file\n";
    for (const Report& row : marks["students"]) {
        text += fmt::format("{},{},{},{},{}", cellOf(row["student"]), cellOf(row["marks"]), marks["steps"].size(),
                            cellOf(row["at_first_try"]), cellOf(row["attempts"]));
        for (std::size_t step = 0; step < marks["steps"].size(); ++step)
            text += ',' + (row["steps"].empty() ? "" : cellOf(row["steps"][step]));
        text += fmt::format(",{},{}\n", cellOf(remarksOf(row)), cellOf(row["file"]));
    }
    return text;
}

}  // namespace

Report gradeReports(const Request& request, const std::string& lesson, const std::vector<std::string>& reports) {
    const std::string text = textOfLesson(lesson);
    const Lesson plain = inFile(lesson, [&] { return lessonFromText(text); });
    request.filesRead.emplace_back(lesson);
    request.filesRead.insert(request.filesRead.end(), reports.begin(), reports.end());
    if (!request.output.empty()) checkTableOutput(request, "a table of marks");

    Report marks{
        {"lesson", plain.title}, {"steps", Report::array()}, {"students", Report::array()}, {"all_marked", true}};
    for (const Step& step : plain.steps) marks["steps"].push_back(step.title);
    Marker marker(request);
    for (const std::string& file : reports) {
        gpu::throwIfStopped(request.interrupted);
        Report row{{"student", ""},           {"file", file},        {"marks", nullptr},
                   {"at_first_try", nullptr}, {"attempts", nullptr}, {"steps", Report::array()}};
        try {
            const StudentReport report = reportFromText(readText(file));
            row["student"] = report.student;
            row.update(marker.rowOf(plain.variesByStudent ? lessonFromText(text, report.student) : plain, report));
        } catch (const InputError& error) {
            row["remarks"] = Report::array({fmt::format("not marked: {}", error.what())});
            marks["all_marked"] = false;
        }
        marks["students"].push_back(std::move(row));
    }
    if (request.output.empty()) return marks;
    writeTableOutput(request, tableOfMarks(marks));
    marks["files"] = Report::array({request.output});
    return marks;
}

std::string textOfMarks(const Report& marks) {
    std::string text;
    for (const Report& row : marks["students"]) {
        const std::string remarks = remarksOf(row);
        text += row["marks"].is_null()
                    ? fmt::format("{:?}: {}\n", row["file"].get<std::string>(), remarks)
                    : fmt::format("{:?}: {} of {}{}\n", row["student"].get<std::string>(), row["marks"].dump(),
                                  marks["steps"].size(), remarks.empty() ? "" : " (" + remarks + ")");
    }
    return text;
}

}  // namespace phantomscope::app
