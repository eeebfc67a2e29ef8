#pragma once

#include "app/lessons/lesson.h"

namespace phantomscope::app {

inline constexpr int mostArtefactCases = 999'999;

/// "Name the artefact": a lesson of two steps, on a random phantom that is scanned with one fault. A number gives the
/// same case on every machine, and eight in a row, from a multiple of eight, have the eight faults in some order.
Lesson artefactCase(int number);

}  // namespace phantomscope::app
