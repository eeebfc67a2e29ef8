#pragma once

#include "app/lessons/lesson.h"

namespace phantomscope::app {

struct GoalSearch {
    bool reached = false;
    double value = 0;                   ///< The nearest to the goal that was found.
    std::vector<std::string> settings;  ///< What was changed for it, such as "scanner.trajectory.views = 720".
};

/// Tries the step's controls, the gantry, the probed cell, the filter and the method, one after another, and narrows
/// down the best of each. So it can miss a goal that only two of them reach together. Throws InputError if the step's
/// own scene has no value.
GoalSearch searchForGoal(const Step& step, const gpu::StopCheck& stop = {});

}  // namespace phantomscope::app
