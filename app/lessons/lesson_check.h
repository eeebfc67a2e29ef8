#pragma once

#include "app/commands/command_inputs.h"

namespace phantomscope::app {

/// `check-lesson`: computes each question's answer, and looks for a way to each goal. A lesson that varies is checked
/// for each of `students`, or without any for some made-up names. Throws InputError for a file that is no lesson.
Report checkLesson(const std::string& lesson, std::vector<std::string> students, const gpu::StopCheck& stop = {});

/// A line for each step.
std::string textOfLessonCheck(const Report& check);

/// The same without the verdict.
std::string textOfCheckedSteps(const Report& check);

}  // namespace phantomscope::app
