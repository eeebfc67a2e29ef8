// What a student did in a lesson. docs/teaching.md describes the file.
#pragma once

#include "app/lessons/measures.h"

#include <optional>
#include <string>
#include <vector>

namespace phantomscope::app {

inline constexpr std::size_t maxAttempts = 200;

struct Attempt {
    std::string answer;  ///< A number as it was typed, a choice's text, or for a goal the controls' values.
    bool right = false;
    std::string verdict;
};

/// The attempts at one step, up to the first that was right.
struct StepWork {
    std::string title;
    std::vector<Attempt> attempts;
    bool answerShown = false;
    std::optional<Situation> situation;  ///< At the last attempt at a goal.
    std::string picture;                 ///< Of the panes then, as a PNG in base 64.

    bool isSolved() const { return !attempts.empty() && attempts.back().right; }
};

struct StudentReport {
    std::string lesson, student, date;
    std::vector<StepWork> steps;

    /// Null for a step that was not tried.
    const StepWork* find(std::string_view title) const;
    StepWork& workOn(const std::string& title);
};

std::string reportToText(const StudentReport& report);
/// Throws an InputError with the line or the key of the fault.
StudentReport reportFromText(std::string_view text);

}  // namespace phantomscope::app
