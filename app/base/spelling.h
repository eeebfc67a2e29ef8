// Forgiving users' spelling: letter case, and the nearest known word.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app {

/// ASCII only, so that it does not depend on the locale.
std::string lowerCase(std::string_view text);

/// The known word that `typed` most resembles. `known` must not be empty.
std::string_view nearestWord(std::string_view typed, std::span<const std::string_view> known);
/// The same for up to `count` different words, in any letter case, the nearest first.
std::vector<std::string_view> nearestWords(std::string_view typed, std::vector<std::string_view> known,
                                           std::size_t count);

}  // namespace phantomscope::app
