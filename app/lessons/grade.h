#pragma once

#include "app/commands/command_inputs.h"
#include "app/commands/request.h"

namespace phantomscope::app {

/// `grade`: works out every answer of these reports again, from the lesson's file. It writes the table if the request
/// has an output. A report that cannot be marked gets a row with the cause. Throws InputError for the lesson and the
/// output.
Report gradeReports(const Request& request, const std::string& lesson, const std::vector<std::string>& reports);

/// A line for each student.
std::string textOfMarks(const Report& marks);

}  // namespace phantomscope::app
