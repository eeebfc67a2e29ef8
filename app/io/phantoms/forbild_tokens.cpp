#include "app/io/phantoms/forbild_tokens.h"

#include <algorithm>
#include <utility>

#include "app/base/text_parsing.h"

namespace phantomscope::app::forbild {
namespace {

constexpr std::string_view noBreakSpace = "\u00A0";
constexpr std::string_view minusSign = "\u2212";

char letterAt(std::string_view text, std::size_t index) {
    return index < text.size() ? text[index] : '\0';
}

std::size_t numberLength(std::string_view text) {
    std::size_t length = 0;
    while (isDigit(letterAt(text, length)) || letterAt(text, length) == '.') ++length;
    if (letterAt(text, length) != 'e' && letterAt(text, length) != 'E') return length;
    std::size_t end = length + (letterAt(text, length + 1) == '-' || letterAt(text, length + 1) == '+' ? 2 : 1);
    while (isDigit(letterAt(text, end))) length = ++end;
    return length;
}

std::size_t wordLength(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && (isLetter(text[length]) || isDigit(text[length]) || text[length] == '_') &&
           !text.substr(length).starts_with(noBreakSpace) && !text.substr(length).starts_with(minusSign)) {
        ++length;
    }
    return length;
}

}  // namespace

std::string Place::text() const {
    if (includedFile == nullptr) return fmt::format("line {}", line);
    return fmt::format("line {} of {:?}", line, std::string_view(includedFile));
}

void Lexer::skip(std::size_t count) {
    count = std::min(count, rest_.size());
    for (std::size_t index = 0; index < count; ++index) {
        if (rest_[index] == '\n' || (rest_[index] == '\r' && letterAt(rest_, index + 1) != '\n')) ++place_.line;
    }
    rest_.remove_prefix(count);
}

void Lexer::skipSpace(Token& token) {
    for (; !rest_.empty(); token.afterSpace = true) {
        const char first = rest_.front();
        if (static_cast<unsigned char>(first) <= ' ') {
            token.opensLine |= first == '\n' || first == '\r';
            skip(1);
        } else if (first == '/' && rest_.starts_with("//")) {
            Lines lines(rest_);
            lines.next();
            rest_.remove_prefix(lines.text().size());
        } else if (first == '/' && rest_.starts_with("/*")) {
            const std::size_t end = rest_.find("*/", 2);
            if (end == std::string_view::npos) refuse(place_, "this comment has no closing */; is the file cut short?");
            skip(end + 2);
        } else if (first == '\\') {
            const std::size_t end = rest_.find_first_not_of(" \t", 1);
            if (letterAt(rest_, end) != '\n' && letterAt(rest_, end) != '\r') return;
            skip(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1));
        } else if (first == noBreakSpace.front() && rest_.starts_with(noBreakSpace)) {
            skip(noBreakSpace.size());
        } else {
            return;
        }
    }
}

std::optional<Token> Lexer::next() {
    Token token{.opensLine = !std::exchange(started_, true)};
    skipSpace(token);
    if (rest_.empty()) return std::nullopt;
    token.place = place_;
    if (rest_.starts_with(minusSign)) {
        token.text = "-";
        rest_.remove_prefix(minusSign.size());
        return token;
    }
    std::size_t length = 1;
    if (const char first = rest_.front(); isDigit(first) || (first == '.' && isDigit(letterAt(rest_, 1)))) {
        token.kind = Token::Number;
        length = numberLength(rest_);
    } else if (isLetter(first) || first == '_') {
        token.kind = Token::Word;
        length = wordLength(rest_);
    } else if (const std::size_t end = first == '"' ? rest_.find_first_of("\"\r\n", 1) : 0;
               letterAt(rest_, end) == '"') {
        token.kind = Token::Quoted;
        length = end + 1;
    }
    token.text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return token;
}

}  // namespace phantomscope::app::forbild
