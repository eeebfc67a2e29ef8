// The order of a stack's axes, and what a single picture stands for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "app/io/images/stored_array.h"

namespace phantomscope::app {

/// The axes, slowest first.
enum class ArrayOrder : std::uint8_t {
    ViewRowColumn,
    RowViewColumn,
    ViewColumnRow,
    RowColumnView,
    ColumnViewRow,
    ColumnRowView
};

inline constexpr std::array<std::string_view, 6> arrayOrderNames{
    "view-row-column", "row-view-column", "view-column-row", "row-column-view", "column-view-row", "column-row-view"};

/// Whether one view, taken out of such an array, has the shape (columns, rows).
bool hasColumnsBeforeRows(ArrayOrder order);

/// Throws an InputError that names the orders in which a stack would have the scene's sizes, if there are any and
/// `order`, in which it was opened, is not among them. Exchanged rows and columns pass, as they do in `checkFit`.
void refuseOtherOrder(const StackShape& stack, ArrayOrder order, const Detector& detector, int views);

namespace stacks {

/// The sides of an array that holds this many views, rows and columns in that order.
Extents extentsIn(ArrayOrder order, const Extents& counts);

/// Takes the axes that a reader gave as views, rows and columns to be in `order` instead.
Storage reordered(Storage storage, ArrayOrder order);

/// Whether the array is a single picture whose two axes may be the views and the columns of this detector.
bool mayBeSinogram(const Storage& storage, const Detector& detector);

/// Like `reordered`, except that a single picture may lack an axis of `order`: it is a sinogram if the detector has one
/// row, and otherwise one view. Under the usual order, the sizes tell which way round a sinogram is. `views` is how
/// many the scene has, or 0 if that is open.
Storage arranged(const Storage& storage, ArrayOrder order, const Detector& detector, std::size_t views);

}  // namespace stacks
}  // namespace phantomscope::app
