// The numbers of a lesson that differ from student to student.
#pragma once

#include "app/io/scene/json_text.h"

#include <string>
#include <string_view>

namespace phantomscope::app {

/// The name without its spare spaces, and with its ASCII letters in lower case.
std::string plainNameOf(std::string_view student);

/// Draws each number of the lesson's "vary" for this student, and puts it in place of its {name} in the steps. With no
/// student, each has its least value. Throws InputError.
void varyFor(std::string_view student, Json& lesson);

}  // namespace phantomscope::app
