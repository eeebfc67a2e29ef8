// Units of length and of angle, as headers, titles and cells spell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phantomscope::app {

enum class Dimension : std::uint8_t { Length, Angle };

struct Unit {
    Dimension dimension;
    double size;            ///< In millimetres or in degrees.
    std::string_view name;  ///< In the plural, for messages.

    bool operator==(const Unit&) const = default;
};

extern const Unit degreeUnit;
extern const Unit radianUnit;

/// Such as "mm", "Radians", "[deg]" or "in cm".
std::optional<Unit> unitNamed(std::string_view text);

/// A column's heading, such as "x0 (mm)", "phi_rad", "angleDeg", "a/cm" or "Angle in radians".
struct Heading {
    explicit Heading(std::string_view cell);

    std::string name;      ///< Without the unit.
    std::string unitText;  ///< It may name no unit that is known.
};

/// The units that a title or a comment gives for a file's numbers, each once. "Lengths in mm" gives one, and
/// "5 mm beads" does not.
std::vector<Unit> unitsStatedIn(std::string_view prose, Dimension dimension);

}  // namespace phantomscope::app
