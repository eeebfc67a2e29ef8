#pragma once

#include <string>
#include <string_view>

namespace phantomscope::app {

/// A user's text as one cell between these separators. One that a spreadsheet would take for a formula, a number or a
/// date gets an apostrophe before it.
std::string textCell(std::string_view text, char separator);

}  // namespace phantomscope::app
