// What the rows above a table's numbers say about its columns.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "app/io/phantoms/phantom_rules.h"
#include "app/io/tables/column_names.h"
#include "app/io/tables/number_rows.h"

namespace phantomscope::app::table {

/// It applies to any of the ten columns but the density.
constexpr Dimension dimensionOf(int column) {
    return column < FirstAngle ? Dimension::Length : Dimension::Angle;
}

struct Layout {
    std::vector<int> columns{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    bool keepsEmptyCells = false;
    bool isTigres = false;                               ///< The angles are headed phi1, phi2 and phi3.
    std::array<std::optional<Unit>, columnCount> units;  ///< From the header, or a row of units under it.
    std::optional<Unit> lengthOfTitle;                   ///< A unit that a title or a comment states.
    std::optional<Unit> angleOfTitle;
};

/// Throws an InputError for a header that is not understood, and for a row above the numbers that may be a shape.
Layout layoutOf(const NumberRows& table, Notes& notes);

}  // namespace phantomscope::app::table
