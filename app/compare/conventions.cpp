#include "app/compare/conventions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/compare/equivalents.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// Whether the stack sees the phantom as if our x, y and z lay along these axes.
bool hasAxes(const MistakenScan& scan, const ViewSelection& views, const Mistakes& mistakes, const gpu::Mat3& axes) {
    Mistakes known = Mistakes().with(PhantomAxes);
    known.axes = axes;
    // A parallel beam gives the same stack from the opposite side.
    return std::ranges::any_of(sameRays(scan, mistakes),
                               [&](const Mistakes& same) { return isSameViewing(scan, views, same, known, 8); });
}

/// What each tool makes of the volume from `voxelize` and of our angles, when both go in as they are.
Convention toolOf(const MistakenScan& scan, const ViewSelection& views, const Mistakes& mistakes, ArrayOrder order) {
    const gpu::Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    const auto sees = [&](const gpu::Mat3& axes) { return hasAxes(scan, views, mistakes, axes); };
    const bool isCone = scan.gridOf(mistakes).beam == Beam::Cone;
    if (scan.scanner().hasOneRow()) {
        if (sees({y, x, z})) {
            return {isCone ? "ASTRA's fanflat" : "scikit-image's radon, and ASTRA's parallel",
                    "Give it the transposed slice, volume[0].T."};
        }
        if (sees({-x, y, z}))
            return {"ODL", "Give it volume[0].T, and our angles plus 90° through nonuniform_partition."};
        return {};
    }
    const bool rowsFirst = order == ArrayOrder::RowViewColumn;
    const std::string astra = isCone ? "ASTRA's cone" : "ASTRA's parallel3d";
    if (sees({y, -x, -z})) return {rowsFirst ? astra : "LEAP", "Add 90° to the angles, and reverse the rows."};
    if (sees({x, y, -z})) return {rowsFirst ? astra + "_vec" : "RTK", "It stores the bottom row first."};
    if (sees({y, -z, x})) {
        return {"RTK, with a volume from NumPy",
                "It turns about its y: give it volume.transpose(2, 0, 1) or a .mha volume, and reverse the rows."};
    }
    return {};
}

/// Their array as views, rows and columns.
std::string inOurOrder(const StackShape& stack, ArrayOrder order) {
    const auto countsOf = [](int views, int rows, int columns) {
        return stacks::Extents{static_cast<std::uint64_t>(views), static_cast<std::uint64_t>(rows),
                               static_cast<std::uint64_t>(columns)};
    };
    if (stack.isSinogramOfColumns) return "np.squeeze(a).T[:, None]";
    std::string array = "a";
    if (stack.headerless)
        array +=
            fmt::format(".reshape({})",
                        fmt::join(stacks::extentsIn(order, countsOf(stack.views, stack.rows, stack.columns)), ", "));
    if (order == ArrayOrder::ViewRowColumn) return array;
    const stacks::Extents meanings = stacks::extentsIn(order, countsOf(0, 1, 2));
    std::array<std::ptrdiff_t, 3> places{};
    for (std::size_t axis = 0; axis < 3; ++axis) places[axis] = std::ranges::find(meanings, axis) - meanings.begin();
    return fmt::format("{}.transpose({})", array, fmt::join(places, ", "));
}

/// Puts the views into our order. Empty unless they are ours, and so a whole turn, or half of one in a parallel beam.
std::string withViewsInOrder(std::string array, const MistakenScan& scan, const ViewSelection& views,
                             const Mistakes& mistakes) {
    const bool reversed = mistakes.has(ReversedTurn);
    if (!reversed && !mistakes.has(StartAngle)) return array;
    const Scanner& scanner = scan.scene().scanner;
    if (views.size() < 2 || scanner.trajectory.isList() || scanner.trajectory.pitchMm != 0) return {};
    const double stepDeg = views[1].position.angleDeg - views[0].position.angleDeg;
    const auto count = std::ssize(views);
    const double arcDeg = std::abs(views.back().position.angleDeg - views[0].position.angleDeg + stepDeg);
    const bool isHalf = std::abs(arcDeg - 180) < 1e-6 && scanner.beam == Beam::Parallel &&
                        scanner.detector.offsetMm[0] == 0 && scanner.detector.rotationDeg == Triple{};
    const double steps =
        (scan.scanner().positionOf(mistakes, views[0].position).angleDeg - views[0].position.angleDeg) / stepDeg;
    const auto isEven = [&](const SelectedView& a, const SelectedView& b) {
        return b.number - a.number == views[1].number - views[0].number;
    };
    if ((!isHalf && std::abs(arcDeg - 360) > 1e-6) || std::abs(steps - std::round(steps)) > 0.02 ||
        std::ranges::adjacent_find(views, std::not_fn(isEven)) != views.end()) {
        return {};
    }
    if (isHalf) array = fmt::format("np.concatenate([{0}, {0}[..., ::-1]])", array);
    array =
        fmt::format("np.roll({}{}, {}, 0)", array, reversed ? "[::-1]" : "", std::lround(steps) + (reversed ? 1 : 0));
    return isHalf ? fmt::format("{}[:{}]", array, count) : array;
}

/// Empty if some mistake is more than the layout or the units of the array.
std::string numpyOf(const MistakenScan& scan, const ViewSelection& views, std::string array, const Mistakes& mistakes) {
    const std::array undone{AxisOrder,   Transmission, ValueScale,   ValueOffset, FlipRows,
                            FlipColumns, Transposed,   ReversedTurn, StartAngle,  OneRayPerCell};
    if (!std::ranges::all_of(mistakes.ids(), [&](CauseId id) { return std::ranges::find(undone, id) != undone.end(); }))
        return {};
    if (mistakes.has(Transmission) && scan.law().water != nullptr) return {};
    if (mistakes.has(FlipRows)) array += mistakes.has(FlipColumns) ? "[:, ::-1, ::-1]" : "[:, ::-1]";
    if (mistakes.has(FlipColumns) && !mistakes.has(FlipRows)) array += "[..., ::-1]";
    if (mistakes.has(Transposed)) array += ".transpose(0, 2, 1)";
    array = withViewsInOrder(std::move(array), scan, views, mistakes);
    if (array.empty()) return {};
    if (mistakes.has(Transmission)) array = fmt::format("-np.log({} / {:.5g})", array, mistakes.brightness());
    if (mistakes.has(ValueOffset)) array = fmt::format("({} - {:.5g})", array, mistakes[Parameter::AddedValue]);
    if (scan.gainOf(mistakes) != 1) array += fmt::format(" / {:.5g}", scan.gainOf(mistakes));
    return array;
}

}  // namespace

Convention conventionOf(const MistakenScan& scan, const ViewSelection& views, const StackShape& stack,
                        const Mistakes& mistakes, ArrayOrder order) {
    if (mistakes.with(OneRayPerCell, 0).count() == 0) return {};
    Convention convention = toolOf(scan, views, mistakes, order);
    if (stack.stated) return convention;  // A MetaImage is not held as an array in this layout.
    for (const Mistakes& same : sameRays(scan, mistakes)) {
        const bool startsAsOurs = std::abs(same[Parameter::StartDeg]) < 1e-6;
        if (convention.numpy.empty())
            convention.numpy =
                numpyOf(scan, views, inOurOrder(stack, order), startsAsOurs ? same.with(StartAngle, 0) : same);
    }
    return convention;
}

}  // namespace phantomscope::app::diagnosis
