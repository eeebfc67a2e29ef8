// What the rows above a table's numbers say about its columns.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "app/exchange/number_rows.h"
#include "app/exchange/phantom_rules.h"

namespace phantomscope::app::table {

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

/// Of any of the ten columns but the density.
constexpr Dimension dimensionOf(int column) {
    return column < FirstAngle ? Dimension::Length : Dimension::Angle;
}

struct Layout {
    std::vector<int> columns{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    bool keepsEmptyCells = false;
    bool isTigres = false;                               ///< The angles are headed phi1, phi2 and phi3.
    std::array<std::optional<Unit>, columnCount> units;  ///< From the header, or a row of units under it.
    std::optional<Unit> lengthOfTitle;                   ///< From a title or a comment.
    std::optional<Unit> angleOfTitle;
};

/// Throws an InputError for a header that is not understood, and for a row above the numbers that may be a shape.
Layout layoutOf(const NumberRows& table, Notes& notes);

}  // namespace phantomscope::app::table
