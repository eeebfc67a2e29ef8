#include "app/base/spelling.h"

#include <algorithm>
#include <locale>
#include <numeric>
#include <utility>
#include <vector>

namespace phantomscope::app {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t j = 1; j < costs.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = std::exchange(costs[j], std::min({replaced, costs[j] + 1, costs[j - 1] + 1}));
        }
    }
    return costs.back();
}

}  // namespace

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = std::tolower(letter, std::locale::classic());
    return lower;
}

std::string_view nearestWord(std::string_view typed, std::span<const std::string_view> known) {
    const std::string word = lowerCase(typed.substr(0, 64));
    // A key typed without its unit, such as "arc", is nearer to "arc_deg" than its edit distance says.
    return *std::ranges::min_element(known, {}, [&](std::string_view candidate) {
        return std::pair(!candidate.starts_with(word), editDistance(word, candidate));
    });
}

}  // namespace phantomscope::app
