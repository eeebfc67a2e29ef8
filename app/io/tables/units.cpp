#include "app/io/tables/units.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "app/base/spelling.h"
#include "app/base/text_parsing.h"

namespace phantomscope::app {

constexpr Unit degreeUnit{Dimension::Angle, 1, "degrees"};
constexpr Unit radianUnit{Dimension::Angle, 180 / std::numbers::pi, "radians"};

namespace {

struct UnitSpellings {
    Unit unit;
    std::string_view words;
};

constexpr std::array unitSpellings{
    UnitSpellings{{Dimension::Length, 1, "millimetres"}, "mm millimetre millimeter millimètre"},
    UnitSpellings{{Dimension::Length, 10, "centimetres"}, "cm centimetre centimeter centimètre zentimeter"},
    UnitSpellings{{Dimension::Length, 1000, "metres"}, "m metre meter mètre"},
    UnitSpellings{{Dimension::Length, 1e-3, "micrometres"}, "um \u00B5m \u03BCm micron micrometre micrometer"},
    UnitSpellings{{Dimension::Length, 1e-6, "nanometres"}, "nm nanometre nanometer"},
    UnitSpellings{{Dimension::Length, 25.4, "inches"}, "in inch inches"},
    UnitSpellings{degreeUnit, "deg degree degré ° º"},
    UnitSpellings{radianUnit, "rad radian radiant bogenmaß"},
    UnitSpellings{{Dimension::Angle, radianUnit.size / 1000, "milliradians"}, "mrad milliradian"},
    UnitSpellings{{Dimension::Angle, 0.9, "gradians"}, "gon gradian"},
    UnitSpellings{{Dimension::Angle, 360, "turns"}, "turn rev revolution"},
};

bool isAmongWords(std::string_view word, std::string_view words) {
    return std::ranges::count(wordsOf(words), word) > 0;
}

/// "angleDeg" becomes "angle Deg".
std::string withWordsApart(std::string_view text) {
    std::string apart;
    for (const char letter : text) {
        const bool endsWord = !apart.empty() && ((apart.back() >= 'a' && apart.back() <= 'z') || isDigit(apart.back()));
        if (endsWord && letter >= 'A' && letter <= 'Z') apart += ' ';
        apart += letter;
    }
    return apart;
}

}  // namespace

std::optional<Unit> unitNamed(std::string_view text) {
    if (text.size() > 40) return std::nullopt;
    const std::string lower = lowerCase(text);
    const auto words = wordsOf(lower, " \t()[]{}.$\\");
    if (words.size() != 1 && (words.size() != 2 || words.front() != "in")) return std::nullopt;
    const std::string_view word = words.back();
    const std::string_view singular = word.size() > 3 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
    for (const UnitSpellings& known : unitSpellings) {
        if (isAmongWords(word, known.words) || isAmongWords(singular, known.words)) return known.unit;
    }
    return std::nullopt;
}

Heading::Heading(std::string_view cell) {
    cell = trimmed(cell);
    if (const std::size_t open = cell.find_first_of("([/"); open != std::string_view::npos) {
        name = trimmed(cell.substr(0, open));
        const std::string_view rest = cell.substr(open + 1);
        unitText = trimmed(rest.substr(0, rest.find_last_not_of(")] ") + 1));
        // In "angle_rad (measured)" the brackets hold a remark.
        if (Heading inner(name); !inner.unitText.empty() && !unitNamed(unitText)) *this = std::move(inner);
        return;
    }
    name = withWordsApart(cell);
    const std::size_t gap = name.find_last_of(" _,-");
    std::size_t start = gap != std::string::npos && unitNamed(name.substr(gap + 1)) ? gap + 1 : name.size();
    for (const std::string_view joined : {"deg", "°"}) {
        if (start == name.size() && name.ends_with(joined)) start -= joined.size();
    }
    unitText = name.substr(start);
    name.resize(start);
    name.erase(name.find_last_not_of(" _,-") + 1);
    if (!unitText.empty() && (name.ends_with(" in") || name.ends_with("_in"))) name.resize(name.size() - 3);
}

std::vector<Unit> unitsStatedIn(std::string_view prose, Dimension dimension) {
    constexpr std::string_view leads =
        "in are is unit units angle angles theta thetas phi length lengths size sizes dimensions coordinates";
    const std::string text = lowerCase(withWordsApart(prose.substr(0, 2000)));
    const auto words = wordsOf(text, " \t_,;:=.-\"'()[]");
    std::vector<Unit> units;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view word = words[index];
        const std::optional<Unit> unit = word == "in" || word.starts_with("turn") ? std::nullopt : unitNamed(word);
        if (!unit || unit->dimension != dimension || std::ranges::count(units, *unit) > 0) continue;
        const bool bracketed = word.data() > text.data() && (word.data()[-1] == '(' || word.data()[-1] == '[');
        const bool afterNumber = index > 0 && isDigit(words[index - 1].back());
        // A radian is hardly ever named for any other reason.
        const bool speaksForItself = *unit == radianUnit && word.size() > 3 && !afterNumber;
        if (bracketed || speaksForItself || words.size() == 1 || (index > 0 && isAmongWords(words[index - 1], leads))) {
            units.push_back(*unit);
        }
    }
    return units;
}

}  // namespace phantomscope::app
