// What the numbers of another tool's phantom file leave open. docs/other-tools.md explains each rule.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app {

/// Things that the user should know, each a clause with no capital and no full stop.
using Notes = std::vector<std::string>;

enum class PhantomAxes : std::uint8_t { Native, Rtk };
enum class Centers : std::uint8_t { Turned, AsWritten };
enum class ForbildOverlap : std::uint8_t { Last, Rtk };
enum class AngleUnit : std::uint8_t { Degrees, Radians };

/// A choice's spellings, in the order of its enumeration.
using RuleNames = std::array<std::string_view, 2>;
inline constexpr RuleNames axesNames{"native", "rtk"};
inline constexpr RuleNames centersNames{"turned", "as-written"};
inline constexpr RuleNames overlapNames{"last", "rtk"};
inline constexpr RuleNames angleUnitNames{"deg", "rad"};

/// In a request, an empty rule is left to the file or the format. In a result, it is one that the format lacks.
struct PhantomRules {
    std::optional<double> scaleMm;  ///< The length of one unit of the file.
    std::optional<PhantomAxes> axes;
    std::optional<Centers> centers;
    std::optional<ForbildOverlap> overlap;

    bool operator==(const PhantomRules&) const = default;
};

inline constexpr PhantomRules forbildDefaults{10, PhantomAxes::Native, {}, ForbildOverlap::Last};
inline constexpr PhantomRules tableDefaults{80, PhantomAxes::Native, Centers::Turned, {}};
inline constexpr PhantomRules xcistDefaults{1, PhantomAxes::Native, {}, {}};
inline constexpr PhantomRules tomoPhantomDefaults{80, PhantomAxes::Native, {}, {}};

/// The rules that `defaults` has, each replaced by any that is asked for. Throws InputError for a scale out of range.
PhantomRules settled(const PhantomRules& asked, PhantomRules defaults);

/// Such as "10 mm per unit, our axes, the last shape wins".
std::string describe(const PhantomRules& rules);

/// The body of the comment that records the rules in a written file.
std::string recordOf(const PhantomRules& rules);
/// The rules in such a comment, if the text has one. Throws InputError.
PhantomRules recordedIn(std::string_view text);

}  // namespace phantomscope::app
