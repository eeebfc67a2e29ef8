#include "app/base/text_parsing.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>

namespace phantomscope::app {
namespace {

std::size_t endOfUtf8(std::string_view text) {
    const auto* first = reinterpret_cast<const char8_t*>(text.data());
    std::mbstate_t state{};
    const std::size_t valid = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
                                  .length(state, first, first + text.size(), text.size());
    // GCC 12's library lets halves of UTF-16 pairs through, and JSON cannot hold them.
    const auto* half =
        std::adjacent_find(first, first + valid, [](char8_t a, char8_t b) { return a == 0xED && b >= 0xA0; });
    return std::min(static_cast<std::size_t>(half - first), text.find('\0'));
}

}  // namespace

bool isUtf8(std::string_view bytes) {
    return endOfUtf8(bytes) == bytes.size();
}

std::string_view withoutByteOrderMark(std::string_view bytes) {
    return bytes.substr(bytes.starts_with("\uFEFF") ? 3 : 0);
}

std::string_view checkedText(std::string_view bytes) {
    const std::string_view text = withoutByteOrderMark(bytes);
    if (const std::size_t end = endOfUtf8(text); end < text.size()) {
        throw InputError("line {}: this is not UTF-8 text; save the file as plain text in UTF-8", lineAt(text, end));
    }
    return text;
}

bool Lines::next() {
    if (rest_.empty()) return false;
    const auto* end = std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
    line_ = {rest_.begin(), end};
    rest_.remove_prefix(line_.size());
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++number_;
    return true;
}

int lineAt(std::string_view text, std::size_t offset) {
    Lines lines(text.substr(0, offset + 1));
    while (lines.next()) continue;
    return std::max(1, lines.number());
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::string withPlainSigns(std::string_view text) {
    using Swap = std::pair<std::string_view, std::string_view>;
    static constexpr std::array swaps{Swap{"\u2212", "-"}, Swap{"\u2013", "-"}, Swap{"\u00A0", " "},
                                      Swap{"\u2009", " "}, Swap{"\u202F", " "}};
    const auto isAscii = [](char letter) { return static_cast<unsigned char>(letter) <= 127; };
    if (std::ranges::all_of(text, isAscii)) return std::string(text);
    std::string plain;
    while (!text.empty()) {
        Swap step{text.substr(0, 1), text.substr(0, 1)};
        if (!isAscii(text.front())) {
            for (const Swap& swap : swaps) step = text.starts_with(swap.first) ? swap : step;
        }
        plain += step.second;
        text.remove_prefix(step.first.size());
    }
    return plain;
}

std::string_view excerpt(std::string_view text) {
    std::size_t size = std::min<std::size_t>(text.size(), 60);
    while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
    return text.substr(0, size);
}

std::optional<double> numberIn(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string decimalOf(double number) {
    std::array<char, 400> digits{};
    // Adding 0 turns -0 into 0.
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number + 0.0, std::chars_format::fixed).ptr};
}

std::string quotedName(std::string_view name) {
    constexpr std::string_view syntax = "\"\\{}[]<>=,;|@\x7F";
    std::string text = "\"";
    char before = ' ';
    for (const char letter : name) {
        const bool opensFormula = (letter == '+' || letter == '-') && !isLetter(before) && !isDigit(before);
        const bool unsafe = static_cast<unsigned char>(letter) < ' ' || syntax.find(letter) != std::string_view::npos;
        text += unsafe || opensFormula ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
        before = letter;
    }
    return text + '"';
}

std::string unquotedName(std::string_view text) {
    if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
    std::string name;
    while (!text.empty()) {
        unsigned code = 0;
        const bool escaped = text.starts_with("\\u") && text.size() >= 6 &&
                             std::from_chars(&text[2], text.data() + 6, code, 16).ptr == text.data() + 6 && code < 128;
        name += escaped ? static_cast<char>(code) : text.front();
        text.remove_prefix(escaped ? 6 : 1);
    }
    return name;
}

}  // namespace phantomscope::app
