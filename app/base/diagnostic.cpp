#include "app/base/diagnostic.h"

#include <algorithm>

namespace phantomscope::app {

Diagnostic& Diagnostic::operator+=(const Diagnostic& more) {
    parts_.insert(parts_.end(), more.parts_.begin(), more.parts_.end());
    return *this;
}

bool Diagnostic::names(Option option) const {
    return std::ranges::any_of(parts_, [option](const auto& part) {
        const Settings* settings = std::get_if<Settings>(&part);
        return settings != nullptr && std::ranges::count(*settings, option, &Setting::option) > 0;
    });
}

bool Diagnostic::namesAnyOption() const {
    return std::ranges::any_of(parts_, [](const auto& part) { return std::holds_alternative<Settings>(part); });
}

std::string Diagnostic::text(const Wording& wording) const {
    std::string result;
    for (const auto& part : parts_) {
        const Settings* settings = std::get_if<Settings>(&part);
        result += settings != nullptr ? wording(*settings) : std::get<std::string>(part);
    }
    return result;
}

Diagnostic joined(std::span<const Diagnostic> diagnostics, const char* separator) {
    Diagnostic result;
    for (const Diagnostic& each : diagnostics) {
        if (&each != diagnostics.data()) result += separator;
        result += each;
    }
    return result;
}

Diagnostic detail::DiagnosticWriter::write(fmt::string_view format, fmt::format_args arguments) {
    const std::string words = fmt::vformat(format, arguments);
    if (insertions.empty()) return words;
    // A user's text may hold any character, so the marks are found as the places where a second pass differs.
    ++mark;
    insertions.clear();
    const std::string second = fmt::vformat(format, arguments);
    Diagnostic result;
    auto from = words.begin();
    for (const Diagnostic* insertion : insertions) {
        const auto place = std::mismatch(from, words.end(), second.begin() + (from - words.begin())).first;
        result += std::string(from, place);
        result += *insertion;
        from = place + 1;
    }
    return result += std::string(from, words.end());
}

}  // namespace phantomscope::app
