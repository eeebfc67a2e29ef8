#include "app/python/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace phantomscope::app::python {
namespace {

std::string literalOf(const std::string& value, ValueKind kind) {
    switch (kind) {
        case ValueKind::Switch:
            return "True";
        case ValueKind::Number:
            return value;
        case ValueKind::List:
            return fmt::format("({})", value);
        case ValueKind::Word:
        case ValueKind::Path:
            return fmt::format("{:?}", value);
        case ValueKind::Field:
            break;
    }
    if (value == "true" || value == "false") return value == "true" ? "True" : "False";
    const bool isWord = !value.empty() && value.front() >= 'a' && value.front() <= 'z';
    return isWord ? fmt::format("{:?}", value) : value;
}

}  // namespace

std::string asKeywords(const Settings& settings) {
    std::vector<std::string> keywords;
    std::vector<std::string> assignments;
    for (const Setting& setting : settings) {
        const auto [flag, kind] = traitsOf(setting.option);
        std::string keyword(flag);
        std::ranges::replace(keyword, '-', '_');
        std::vector<std::string> literals;
        literals.reserve(setting.values.size());
        for (const std::string& value : setting.values) literals.push_back(literalOf(value, kind));

        if (literals.empty()) {
            keywords.push_back(keyword);
        } else if (kind == ValueKind::Field) {
            assignments.push_back(fmt::format("{:?}: {}", setting.field, fmt::join(literals, " or ")));
        } else {
            keywords.push_back(fmt::format("{}={}", keyword, fmt::join(literals, fmt::format("` or `{}=", keyword))));
        }
    }
    if (!assignments.empty())
        keywords.insert(keywords.begin(), fmt::format("set={{{}}}", fmt::join(assignments, ", ")));
    return fmt::format("`{}`", fmt::join(keywords, ", "));
}

}  // namespace phantomscope::app::python
