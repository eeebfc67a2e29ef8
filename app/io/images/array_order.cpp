#include "app/io/images/array_order.h"

#include <algorithm>
#include <cmath>

#include "app/base/errors.h"

namespace phantomscope::app {
namespace {

using stacks::Extents;
using stacks::Storage;

/// Where the view, the row and the column stand among the axes.
std::array<int, 3> placesIn(ArrayOrder order) {
    static constexpr std::array<std::array<int, 3>, arrayOrderNames.size()> places{
        {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 0, 1}, {1, 2, 0}, {2, 1, 0}}};
    return places.at(static_cast<std::size_t>(order));
}

/// The numbers of views, rows and columns.
Extents countsOf(const Storage& storage) {
    return {storage.extents[storage.axisOf[0]], storage.extents[storage.axisOf[1]], storage.extents[storage.axisOf[2]]};
}

/// Of a MetaImage's two axes, only the one along the columns describes the detector. ITK gives an image that was made
/// from an array cells of 1 mm and an Offset of 0, and those state nothing.
std::optional<StatedCells> statedByAxis(const StatedCells& picture, std::size_t axis, std::uint64_t columns,
                                        const Detector& detector) {
    const double widthMm = picture.cellMm.at(axis);
    const double centerMm = picture.centerMm.at(axis);
    const bool unplaced = std::abs(std::abs(centerMm) / widthMm - static_cast<double>(columns - 1) / 2) < 1e-3;
    if (unplaced && widthMm == 1) return std::nullopt;
    return StatedCells{{widthMm, detector.cellMm[1]}, {unplaced ? 0 : centerMm, 0}};
}

Storage sinogramOf(const Storage& picture, bool columnsFirst, const Detector& detector) {
    Storage sinogram = reordered(picture, columnsFirst ? ArrayOrder::RowColumnView : ArrayOrder::RowViewColumn);
    sinogram.isSinogramOfColumns = columnsFirst;
    if (!picture.stated) return sinogram;
    // A MetaImage's views lie in the scan's order, and its columns ascend along their axis. Only rows run against one.
    sinogram.reversed = {false, false, columnsFirst ? !picture.reversed[1] : picture.reversed[2]};
    sinogram.stated = statedByAxis(*picture.stated, columnsFirst ? 1 : 0, countsOf(sinogram)[2], detector);
    return sinogram;
}

}  // namespace

bool hasColumnsBeforeRows(ArrayOrder order) {
    return placesIn(order)[2] < placesIn(order)[1];
}

void refuseOtherOrder(const StackShape& stack, ArrayOrder order, const Detector& detector, int views) {
    if (stack.stated || stack.content || !stack.numbers.empty()) return;
    if (stack.views == views && std::minmax(stack.columns, stack.rows) == std::minmax(detector.columns, detector.rows))
        return;
    const auto sidesIn = [](ArrayOrder taken, int viewCount, std::uint64_t rows, std::uint64_t columns) {
        return stacks::extentsIn(taken, {static_cast<std::uint64_t>(viewCount), rows, columns});
    };
    std::vector<Diagnostic> fitting;
    for (std::size_t other = 0; other < arrayOrderNames.size(); ++other) {
        if (stack.scan.keysPages && placesIn(static_cast<ArrayOrder>(other))[0] != 0) continue;
        if (sidesIn(static_cast<ArrayOrder>(other), views, detector.rows, detector.columns) ==
            sidesIn(order, stack.views, stack.rows, stack.columns)) {
            fitting.emplace_back(setting(Option::Order, arrayOrderNames.at(other)));
        }
    }
    if (fitting.empty()) return;
    throw InputError(
        "{:?} has {} view{} of {} columns × {} rows, and the scene has {} of {} × {}; its axes are in another order, "
        "and fit with {}",
        stack.name, stack.views, stack.views == 1 ? "" : "s", stack.columns, stack.rows, views, detector.columns,
        detector.rows, joined(fitting, " or "));
}

Extents stacks::extentsIn(ArrayOrder order, const Extents& counts) {
    Extents extents{};
    for (std::size_t axis = 0; axis < 3; ++axis) extents[placesIn(order)[axis]] = counts[axis];
    return extents;
}

Storage stacks::reordered(Storage storage, ArrayOrder order) {
    const auto [view, row, column] = placesIn(order);
    storage.axisOf = {storage.axisOf[view], storage.axisOf[row], storage.axisOf[column]};
    storage.reversed = {storage.reversed[view], storage.reversed[row], storage.reversed[column]};
    return storage;
}

bool stacks::mayBeSinogram(const Storage& storage, const Detector& detector) {
    return detector.rows == 1 && countsOf(storage)[0] == 1 && !storage.content;
}

Storage stacks::arranged(const Storage& storage, ArrayOrder order, const Detector& detector, std::size_t views) {
    Storage whole = reordered(storage, order);
    const auto [pictures, height, width] = countsOf(storage);
    const std::uint64_t rows = detector.rows;
    const std::uint64_t columns = detector.columns;
    const auto fits = [&](const Storage& taken) { return countsOf(taken)[1] == rows && countsOf(taken)[2] == columns; };

    if (!mayBeSinogram(storage, detector)) {
        Storage oneView = hasColumnsBeforeRows(order) ? reordered(storage, ArrayOrder::ViewColumnRow) : storage;
        return pictures == 1 && !fits(whole) && fits(oneView) ? oneView : whole;
    }
    if (order != ArrayOrder::ViewRowColumn) {
        whole.isSinogramOfColumns = order == ArrayOrder::RowColumnView;
        return fits(whole) && !storage.stated ? whole
                                              : sinogramOf(storage, placesIn(order)[2] < placesIn(order)[0], detector);
    }
    // The header of a MetaImage of one view may give the detector more rows.
    if (height == 1 || (storage.stated && views == 1)) return whole;
    if (width == columns || height == columns) return sinogramOf(storage, width != columns, detector);
    // The columns differ from the scene's, so a MetaImage's header sets them, and any other stack is refused for them.
    if (views > 1 && (height == views || width == views)) return sinogramOf(storage, height != views, detector);
    return whole;
}

}  // namespace phantomscope::app
