// Lines, numbers and names, as the text formats of other tools need them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/errors.h"

namespace phantomscope::app {

std::string_view withoutByteOrderMark(std::string_view bytes);
/// A NUL does not count as text.
bool isUtf8(std::string_view bytes);
/// The text without its byte-order mark. Throws an InputError with the line, unless it is UTF-8.
std::string_view checkedText(std::string_view bytes);

/// Steps through lines that end in LF, CRLF or CR.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    bool next();
    std::string_view text() const { return line_; }
    int number() const { return number_; }

private:
    std::string_view rest_;
    std::string_view line_;
    int number_ = 0;
};

int lineAt(std::string_view text, std::size_t offset);

constexpr bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Any byte of a character beyond ASCII counts.
constexpr bool isLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           static_cast<unsigned char>(letter) > 127;
}

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators = " \t\r\n");
/// Puts ASCII in place of the minus signs and spaces of typeset text.
std::string withPlainSigns(std::string_view text);
/// Returns as much of the text as a message should quote.
std::string_view excerpt(std::string_view text);

/// A finite number, with a decimal point, that fills the text.
std::optional<double> numberIn(std::string_view text);
/// The shortest decimal that reads back exactly. It has no exponent, which RTK 2.7 would misread.
std::string decimalOf(double number);

/// Puts the text in double quotes, with \u00XX for each character that could act as syntax in RTK's reader or in a
/// spreadsheet.
std::string quotedName(std::string_view name);
/// Undoes `quotedName`. The quotes may be absent.
std::string unquotedName(std::string_view text);

template <class Work>
auto atLine(int line, Work work) {
    return located([line] { return fmt::format("line {}", line); }, work);
}

template <class Work>
auto inFile(std::string_view name, Work work) {
    return located([name] { return fmt::format("{:?}", name); }, work);
}

}  // namespace phantomscope::app
