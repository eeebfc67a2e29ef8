#include "app/lessons/typed_answer.h"

#include "app/base/arithmetic.h"
#include "app/base/errors.h"
#include "app/base/text_parsing.h"

#include <algorithm>
#include <regex>

namespace phantomscope::app {
namespace {

constexpr std::size_t longestAnswer = 200;

/// One run of digits and separators. Where its comma could mean either, `commaGroups` decides.
std::string plainOf(std::string number, bool commaGroups) {
    static const std::regex ambiguous(R"([1-9]\d{0,2},\d{3})"), byCommas(R"([1-9]\d{0,2}(,\d{3})+(\.\d+)?)"),
        byPoints(R"([1-9]\d{0,2}(\.\d{3})+,\d+|[1-9]\d{0,2}(\.\d{3}){2,})"),
        bySpaces(R"([1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?)");
    if (std::regex_match(number, byCommas) && (commaGroups || !std::regex_match(number, ambiguous)))
        std::erase(number, ',');
    if (std::regex_match(number, byPoints)) std::erase(number, '.');
    if (std::regex_match(number, bySpaces))
        std::erase_if(number, [](char mark) { return mark == ' ' || mark == '\''; });
    if (std::ranges::count(number, ',') == 1) std::ranges::replace(number, ',', '.');
    return number;
}

}  // namespace

std::vector<TypedNumber> numbersTypedIn(std::string_view text, std::string_view unit) {
    if (text.size() > longestAnswer) throw InputError("an answer may have {} characters", longestAnswer);
    static const std::regex lead("^\\s*(=|~|≈)"), apostrophe("’"), number(R"(\d+([,.' ]\d+)*)");
    const std::string typed = std::regex_replace(std::regex_replace(withPlainSigns(text), lead, ""), apostrophe, "'");
    std::vector<TypedNumber> meanings;
    for (const bool commaGroups : {true, false}) {
        std::string plain, rest = typed;
        for (std::smatch found; std::regex_search(rest, found, number); rest = found.suffix())
            plain += found.prefix().str() + plainOf(found.str(), commaGroups);
        plain += rest;
        plain = std::string(trimmed(plain));
        if (meanings.empty() || plain != meanings.front().plain) meanings.push_back({arithmeticIn(plain, unit), plain});
        // Nobody counts to three decimals.
        if (unit == "photons") break;
    }
    return meanings;
}

}  // namespace phantomscope::app
