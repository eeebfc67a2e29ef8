#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app {

struct TypedNumber {
    double value;
    std::string plain;  ///< The same text without its grouping, and with a point for the decimal mark.
};

/// Reads a student's number as `arithmeticIn` does, and also with a decimal comma, or with its thousands grouped by
/// commas, points, spaces or apostrophes. There are two results where a comma could mean either. Throws InputError.
std::vector<TypedNumber> numbersTypedIn(std::string_view text, std::string_view unit);

}  // namespace phantomscope::app
