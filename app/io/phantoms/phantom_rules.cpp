#include "app/io/phantoms/phantom_rules.h"

#include <algorithm>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app {
namespace {

constexpr std::string_view recordMark = "phantomscope:";

template <class Enum>
std::string spelled(std::string_view before, std::optional<Enum> choice, const RuleNames& names) {
    return choice ? fmt::format("{}{}", before, names.at(static_cast<std::size_t>(*choice))) : "";
}

template <class Enum>
bool readChoice(std::optional<Enum>& choice, std::string_view value, const RuleNames& names) {
    const auto* found = std::ranges::find(names, value);
    if (found != names.end()) choice = static_cast<Enum>(found - names.begin());
    return found != names.end();
}

bool readRule(PhantomRules& rules, std::string_view key, std::string_view value) {
    if (key == "axes") return readChoice(rules.axes, value, axesNames);
    if (key == "centers") return readChoice(rules.centers, value, centersNames);
    if (key == "overlap") return readChoice(rules.overlap, value, overlapNames);
    if (key != "scale") return false;
    rules.scaleMm = numberIn(value);
    return rules.scaleMm.has_value();
}

}  // namespace

PhantomRules settled(const PhantomRules& asked, PhantomRules defaults) {
    if (asked.scaleMm && !(*asked.scaleMm >= 1e-6 && *asked.scaleMm <= 1e7)) {
        throw InputError("the scale must be from 1e-06 to 10000000 mm per unit, not {}", *asked.scaleMm);
    }
    const auto take = [&](auto rule) {
        if (defaults.*rule && asked.*rule) defaults.*rule = asked.*rule;
    };
    take(&PhantomRules::scaleMm);
    take(&PhantomRules::axes);
    take(&PhantomRules::centers);
    take(&PhantomRules::overlap);
    return defaults;
}

std::string describe(const PhantomRules& rules) {
    if (!rules.scaleMm) return {};
    return fmt::format("{} mm per unit{}{}{}", *rules.scaleMm, spelled(", ", rules.axes, {"our axes", "RTK's axes"}),
                       spelled(", ", rules.centers, {"centres turned as in phantom3d", "centres as written"}),
                       spelled(", ", rules.overlap, {"the last shape wins", "RTK's overlap rule"}));
}

std::string recordOf(const PhantomRules& rules) {
    return fmt::format("{} scale={}{}{}{}", recordMark, decimalOf(rules.scaleMm.value()),
                       spelled(" axes=", rules.axes, axesNames), spelled(" centers=", rules.centers, centersNames),
                       spelled(" overlap=", rules.overlap, overlapNames));
}

PhantomRules recordedIn(std::string_view text) {
    PhantomRules rules;
    for (Lines lines(text); lines.next() && !rules.scaleMm;) {
        // A spreadsheet may have put the comment in quotes, and separators after it.
        const std::size_t start = lines.text().find_first_not_of("/#%\" \t");
        if (start == 0 || start == std::string_view::npos || !lines.text().substr(start).starts_with(recordMark)) {
            continue;
        }
        const std::string record = lowerCase(lines.text().substr(start + recordMark.size()));
        for (const std::string_view rule : wordsOf(record, " \t,;\"")) {
            const std::size_t equals = rule.find('=');
            if (equals == std::string_view::npos || !readRule(rules, rule.substr(0, equals), rule.substr(equals + 1))) {
                throw InputError("line {}: {:?} is no rule that this version knows; correct the comment or delete it",
                                 lines.number(), excerpt(rule));
            }
        }
    }
    return rules;
}

}  // namespace phantomscope::app
