// Forgiving users' spelling: letter case, and the nearest known word.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace phantomscope::app {

/// ASCII only, so that it does not depend on the locale.
std::string lowerCase(std::string_view text);

/// The known word that `typed` most resembles. `known` must not be empty.
std::string_view nearestWord(std::string_view typed, std::span<const std::string_view> known);

}  // namespace phantomscope::app
