// Checks a student's answer against the value that the scene gives.
#pragma once

#include "app/lessons/lesson.h"

namespace phantomscope::app {

struct Mark {
    bool right = false;
    std::string verdict;  ///< Such as "Too high."
    std::string advice;   ///< The hint, or once right the explanation.
};

/// Such as "the magnification is 2".
std::string statementOf(const Measure& measure, double value);

/// The situation that the step starts in, with the scene of its question.
Situation situationOf(const Step& step);

/// The measure of a question, or of a goal in the student's own situation. Throws InputError.
double valueOf(const Step& step, const Situation& students, const gpu::StopCheck& stop = {});

/// `answer` is a number, or the index of a choice. A goal has none.
Mark markOf(const Task& task, double value, double answer);
/// Gives the answer to a student who gives up on a question. It does not count as right.
Mark solutionOf(const Task& task, double value);

}  // namespace phantomscope::app
