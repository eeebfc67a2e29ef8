// The options that a diagnostic may name. Each is a flag of the command line, a keyword in Python, and often a control
// in the window.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

namespace phantomscope::app {

enum class Option : std::uint8_t {
    Accept,
    AllowIncomplete,
    AngleUnit,
    Backend,
    BigEndian,
    Center,
    Centers,
    Dark,
    Dtype,
    Filter,
    Flat,
    ForbildOverlap,
    Force,
    Geometry,
    HeaderBytes,
    Input,
    Inserts,
    Iterations,
    Method,
    Model,
    Mtf,
    Order,
    PerView,
    PhantomAxes,
    Projections,
    Samples,
    Scale,
    Set,
    Size,
    Slice,
    Spectrum,
    To,
    Tolerance,
    TvWeight,
    Views,
    Voxel
};

/// What an option's value is, so that a front end can write it in its own syntax.
enum class ValueKind : std::uint8_t {
    Switch,  ///< On or off.
    Number,
    List,  ///< Several numbers, with commas between them.
    Word,
    Path,
    Field,  ///< The value of one of the scene's fields: JSON, or a bare word.
};

struct OptionTraits {
    std::string_view name;  ///< The flag without its dashes.
    ValueKind kind;
};

OptionTraits traitsOf(Option option);

/// An option, and the values that are advised for it.
struct Setting {
    Option option;
    /// Empty where the option is only named. Several values are alternatives, of which the user must choose one.
    std::vector<std::string> values;
    std::string field;  ///< For Option::Set, the field's path, such as "scanner.beam".

    bool operator==(const Setting&) const = default;
};

/// Settings that are meant to be used together.
using Settings = std::vector<Setting>;

template <class... Values>
Setting setting(Option option, const Values&... values) {
    return {option, {fmt::to_string(values)...}};
}

inline Setting switchedOn(Option option) {
    return setting(option, true);
}

template <class... Values>
Setting assigning(std::string field, const Values&... values) {
    return {Option::Set, {fmt::to_string(values)...}, std::move(field)};
}

/// The command line's wording, such as "--dtype uint16".
std::string asFlags(const Settings& settings);

}  // namespace phantomscope::app
