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

std::vector<std::string_view> nearestWords(std::string_view typed, std::vector<std::string_view> known,
                                           std::size_t count) {
    const std::string word = lowerCase(typed.substr(0, 64));
    std::vector<std::pair<std::size_t, std::string_view>> ranked;
    for (const std::string_view candidate : known) {
        const std::string lower = lowerCase(candidate.substr(0, 200));
        const bool isPart = word.size() > 2 && lower.find(word) != std::string::npos;
        ranked.emplace_back(std::min(2 * editDistance(word, lower), isPart ? 3 : std::string::npos), candidate);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    known.clear();
    for (const auto& [distance, candidate] : ranked) {
        const auto isListed = [lower = lowerCase(candidate)](std::string_view other) {
            return lowerCase(other) == lower;
        };
        if (known.size() < count && std::ranges::none_of(known, isListed)) known.push_back(candidate);
    }
    return known;
}

}  // namespace phantomscope::app
