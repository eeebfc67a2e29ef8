// The names that people give to the columns of a table of ellipsoids, and of a list of angles.
#pragma once

#include <string>
#include <string_view>

#include "app/io/tables/number_rows.h"

namespace phantomscope::app {
namespace table {

inline constexpr int columnCount = 10;
inline constexpr std::string_view columnList = "A a b c x0 y0 z0 phi theta psi";

/// What a header's cell names. The first ten are the numbers, in phantom3d's order.
enum Column : int {
    Density = 0,
    FirstHalfAxis = 1,
    FirstAngle = 7,
    Name = columnCount,
    Type,
    Remark,  ///< A row's number, a tissue, or other text that cannot change the shape.
    Blank,
    Unknown
};

/// The `Column` with this name, which has no unit.
int columnNamed(std::string word);

}  // namespace table

/// Whether a table's column with this heading holds text, such as a name.
bool headsText(std::string_view heading);

/// 2 for a name with the word "angle", 1 for another name that an angle goes by, and otherwise 0.
int likenessToAngle(std::string_view cell);
/// Whether the row has separators, and calls a column "angle".
bool headsAngles(const Row& row);

}  // namespace phantomscope::app
