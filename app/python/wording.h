#pragma once

#include <string>

#include "app/base/options.h"

namespace phantomscope::app::python {

/// Python's wording of options, such as `dtype="uint16"` with its backticks.
std::string asKeywords(const Settings& settings);

}  // namespace phantomscope::app::python
