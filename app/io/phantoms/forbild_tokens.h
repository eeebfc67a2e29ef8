// FORBILD text as words, numbers and signs, before and after its macros.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "app/base/errors.h"

namespace phantomscope::app::forbild {

inline constexpr std::size_t maxNesting = 32;

struct Place {
    const char* includedFile = nullptr;  ///< Null in the file that was opened.
    int line = 1;

    /// Such as `line 3 of "Ribs.pha"`.
    std::string text() const;
};

struct Token {
    enum Kind : std::uint8_t { Word, Number, Quoted, Sign };

    std::string_view text;
    Place place;  ///< For a token out of a macro, where the macro was used.
    Kind kind = Sign;
    bool opensLine = false;
    bool afterSpace = false;

    bool is(char sign) const { return kind == Sign && text.front() == sign; }
};

template <class... Args>
[[noreturn]] void refuse(const Place& place, DiagnosticFormat<Args...> format, Args&&... args) {
    throw InputError("{}: {}", place.text(), diagnostic(format, std::forward<Args>(args)...));
}

/// Skips comments, and joins lines that end in a backslash.
class Lexer {
public:
    Lexer(std::string_view text, Place start) : rest_(text), place_(start) {}

    std::optional<Token> next();

private:
    void skipSpace(Token& token);
    void skip(std::size_t count);

    std::string_view rest_;
    Place place_;
    bool started_ = false;
};

/// Follows #include and #define, and hands each token to `take`, then calls `finish`. Tokens are valid until that
/// returns. The result is the included files. Throws InputError.
std::vector<std::filesystem::path> preprocess(std::string_view text, const std::filesystem::path& path,
                                              const std::function<void(const Token&)>& take,
                                              const std::function<void()>& finish);

}  // namespace phantomscope::app::forbild
