#include "app/cli/command_steps.h"
#include "app/cli/flags.h"
#include "app/lessons/grade.h"
#include "app/lessons/lesson_check.h"

namespace phantomscope::app::cli {
namespace {

struct LessonFlags {
    std::string lesson;
    std::vector<std::string> names;  ///< Of reports, or of students.
};

void addLessonArgument(CLI::App& command, LessonFlags& flags) {
    command.add_option("LESSON", flags.lesson, "A lesson file, or lesson:NAME for one that is built in")->required();
}

}  // namespace

void addGrade(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<LessonFlags>();
    CLI::App& command = addCommand(
        program, options, chosen, "grade", "Mark students' reports on a lesson", [flags](const Options& given) {
            const Report marks = gradeReports(given, flags->lesson, flags->names);
            print(given, marks,
                  textOfMarks(marks) + (given.output.empty() ? "" : fmt::format("Wrote {:?}\n", given.output)));
            return marks["all_marked"].get<bool>() ? Done : CheckFailed;
        });
    addLessonArgument(command, *flags);
    command.add_option("REPORT", flags->names, "The JSON files that the students exported")->required();
    command.add_option("-o,--output", options.output, "A .csv file for the marks");
    command.add_flag("--force", options.force, "Replace an existing file");
}

void addCheckLesson(CLI::App& program, Options& options, Action& chosen) {
    const auto flags = std::make_shared<LessonFlags>();
    CLI::App& command =
        addCommand(program, options, chosen, "check-lesson", "Compute a lesson's answers, and try to reach its goals",
                   [flags](const Options& given) {
                       const Report check = checkLesson(flags->lesson, flags->names, given.interrupted);
                       print(given, check, textOfLessonCheck(check));
                       return check["passed"].get<bool>() ? Done : CheckFailed;
                   });
    addLessonArgument(command, *flags);
    command.add_option("--student", flags->names, "Check the numbers that this name gets. May be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
}

}  // namespace phantomscope::app::cli
