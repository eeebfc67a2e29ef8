// An error or a note as data: the words that state its cause, and the options that repair it.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "app/base/options.h"

namespace phantomscope::app {

/// How one front end writes options: as flags, as keywords, or as the names of controls.
using Wording = std::function<std::string(const Settings&)>;

/// A sentence in which the options stay apart from the words. A front end therefore never has to search the text for
/// them, and a user's own text, which may look like a flag, is left as it is. Make one with `diagnostic`.
class Diagnostic {
public:
    Diagnostic() = default;
    Diagnostic(std::string words) : parts_{std::move(words)} {}
    Diagnostic(const char* words) : Diagnostic(std::string(words)) {}
    Diagnostic(Settings settings) : parts_{std::move(settings)} {}
    Diagnostic(Setting setting) : Diagnostic(Settings{std::move(setting)}) {}
    Diagnostic(Option option) : Diagnostic(Setting{option}) {}

    Diagnostic& operator+=(const Diagnostic& more);

    bool empty() const { return text().empty(); }
    bool names(Option option) const;
    bool namesAnyOption() const;
    std::string text(const Wording& wording = asFlags) const;

private:
    std::vector<std::variant<std::string, Settings>> parts_;
};

/// Is told something that the user should know about a right result.
using NoteHandler = std::function<void(const Diagnostic& note)>;

Diagnostic joined(std::span<const Diagnostic> diagnostics, const char* separator);

namespace detail {

/// Gathers a diagnostic while fmt writes its words.
struct DiagnosticWriter {
    char mark = 0;  ///< Each insertion is formatted as this character.
    std::vector<const Diagnostic*> insertions;

    /// This is no template, because each source that expands fmt's formatter takes seconds longer to compile.
    Diagnostic write(fmt::string_view format, fmt::format_args arguments);
};

/// Takes the place of an argument that holds options. Formatting it hands them to the writer.
struct Insertion {
    DiagnosticWriter* writer;
    Diagnostic diagnostic;
};

template <class Type, class Plain = std::remove_cvref_t<Type>>
concept HoldsOptions = std::same_as<Plain, Option> || std::same_as<Plain, Setting> || std::same_as<Plain, Settings> ||
    std::same_as<Plain, Diagnostic>;

template <class Type>
using Argument = std::conditional_t<HoldsOptions<Type>, Insertion, Type>;

template <class Type>
decltype(auto) argumentFor(DiagnosticWriter& writer, Type&& value) {
    if constexpr (HoldsOptions<Type>) {
        return Insertion{&writer, std::forward<Type>(value)};
    } else {
        return std::forward<Type>(value);
    }
}

}  // namespace detail
}  // namespace phantomscope::app

template <>
struct fmt::formatter<phantomscope::app::detail::Insertion> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }
    static auto format(const phantomscope::app::detail::Insertion& insertion, format_context& context) {
        insertion.writer->insertions.push_back(&insertion.diagnostic);
        auto out = context.out();
        *out++ = insertion.writer->mark;
        return out;
    }
};

namespace phantomscope::app {

template <class... Args>
using DiagnosticFormat = fmt::format_string<detail::Argument<Args>...>;

/// Formats as fmt::format does. An argument may also be an Option, a Setting, Settings or another Diagnostic:
///
///     diagnostic("it would fit with {}", setting(Option::Dtype, "uint16"))
template <class... Args>
Diagnostic diagnostic(DiagnosticFormat<Args...> format, Args&&... args) {
    detail::DiagnosticWriter writer;
#if FMT_VERSION >= 100000
    const fmt::string_view text = format.get();
#else
    const fmt::string_view text = format;
#endif
    const auto write = [&](const auto&... values) { return writer.write(text, fmt::make_format_args(values...)); };
    return write(detail::argumentFor(writer, std::forward<Args>(args))...);
}

}  // namespace phantomscope::app
