#include "app/compare/messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

/// Adding 0 turns -0 into 0.
double thousandths(double value) {
    return std::round(value * 1000) / 1000 + 0.0;
}

double fiveDigits(double value) {
    const double unit = std::pow(10.0, 4 - std::floor(std::log10(std::abs(value))));
    return std::round(value * unit) / unit;
}

std::vector<double> valueOf(CauseId id, const Mistakes& mistakes) {
    if (id == ValueScale) return {fiveDigits(mistakes.valueScale)};
    if (id == SizeScale) return {fiveDigits(mistakes.sizeScale)};
    if (id == DetectorShift) return {thousandths(mistakes.shiftCells[0]), thousandths(mistakes.shiftCells[1])};
    if (id != StartAngle) return {};
    const double angleDeg = thousandths(std::remainder(mistakes.startDeg, 360));
    // A half turn is fitted a hair to either side.
    return {angleDeg < -179.9 ? std::min(angleDeg + 360, 180.0) : angleDeg};
}

std::string axesText(const gpu::Mat3& axes) {
    std::vector<std::string> names;
    for (int theirs = 0; theirs < 3; ++theirs) {
        for (int ours = 0; ours < 3; ++ours) {
            if (axes[ours][theirs] != 0)
                names.push_back(fmt::format("{}{}", axes[ours][theirs] < 0 ? "-" : "", "xyz"[ours]));
        }
    }
    return fmt::format("({})", fmt::join(names, ", "));
}

Diagnostic valueScaleMessage(double factor, const Mistakes& mistakes, const Scene& scene) {
    const double attenuation = scene.exposure.attenuationPerMm;
    if (mistakes.has(Transmission)) {
        return diagnostic(
            "The stack attenuates {:.5g} times as much as the scene. Use {:.5g} per mm for a density of 1, "
            "or {}.",
            factor, attenuation, assigning("exposure.attenuation_per_mm", fmt::format("{:.5g}", factor * attenuation)));
    }
    const auto isNear = [&](double known) { return std::abs(factor / known - 1) < 0.005; };
    std::string_view hint = "check the units of length and density";
    if (isNear(scene.scanner.detector.cellMm[0]) || isNear(1 / scene.scanner.detector.cellMm[0]))
        hint = "the factor comes from the cell size, so measure lengths in mm and not in cells";
    if (isNear(attenuation)) hint = "the factor is the attenuation per mm, which our line integrals leave out";
    if (isNear(0.1) || isNear(10)) hint = "lengths in cm and in mm are probably mixed up";
    if (factor < 0) hint = "the sign is wrong, as when the logarithm lacks its minus";
    return fmt::format("The stack's values are {0:.5g} times ours: {1}. Divide them by {0:.5g}.", factor, hint);
}

std::string distancesMessage(int how, const Scanner& scanner) {
    const std::array<std::string_view, 4> what{"The source-to-detector distance was taken for the axis-to-detector one",
                                               "The axis-to-detector distance was taken for the source-to-detector one",
                                               "The source-to-axis and axis-to-detector distances are exchanged",
                                               "The source-to-axis and source-to-detector distances are exchanged"};
    return fmt::format(
        "{}. Use {:.7g} mm from source to axis and {:.7g} mm from axis to detector, which is {:.7g} mm from "
        "source to detector.",
        what.at(how - 1), scanner.sourceToAxisMm, scanner.axisToDetectorMm,
        scanner.sourceToAxisMm + scanner.axisToDetectorMm);
}

std::string shiftMessage(const std::vector<double>& cells, const Detector& detector) {
    const std::array<std::string_view, 4> ways{"to the left", "to the right", "up", "down"};
    std::vector<std::string> shifts, moves;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double size = std::abs(cells[axis]);
        if (size < 0.02 * std::abs(cells[1 - axis])) continue;
        const std::string_view way = ways[2 * axis + (cells[axis] > 0 ? 1 : 0)];
        shifts.push_back(fmt::format("{:g} {}{} {}", size, axis == 0 ? "column" : "row", size == 1 ? "" : "s", way));
        moves.push_back(fmt::format("{:.4g} mm {}", size * detector.cellMm[axis], way));
    }
    return fmt::format(
        "The picture is shifted {}. Move the detector {}: check its offset, and that its centre is at index (count - "
        "1) / 2.",
        fmt::join(shifts, " and "), fmt::join(moves, " and "));
}

Diagnostic messageOf(CauseId id, const std::vector<double>& value, const Mistakes& mistakes, const Scene& scene) {
    const Detector& detector = scene.scanner.detector;
    const Trajectory& trajectory = scene.scanner.trajectory;
    switch (id) {
        case Transmission:
            return fmt::format(
                "The stack holds intensities or counts, with {0:.5g} where nothing is in the way: the logarithm "
                "is missing. Take -ln(value / {0:.5g}) / {1:.5g} for line integrals.",
                mistakes.brightness, scene.exposure.attenuationPerMm);
        case ValueScale:
            return valueScaleMessage(value[0], mistakes, scene);
        case FlipRows:
            return "The views are upside down. Reverse the order of the rows: our row 0 is at the top, toward +z, "
                   "while "
                   "RTK and ASTRA start at the bottom.";
        case FlipColumns:
            return "The views are mirrored left to right. Reverse the order of the columns: our column 0 is at the "
                   "left "
                   "as the source sees the detector.";
        case Transposed:
            return fmt::format(
                "Rows and columns are exchanged. Transpose each view{}, so that the column index runs fastest.",
                mistakes.has(FlipRows) || mistakes.has(FlipColumns) ? " after flipping it" : "");
        case ReversedTurn:
            return fmt::format(
                "The scan turns the other way{}. Negate the step between views: a growing angle takes our "
                "source from +x toward +y.",
                mistakes.formOf(id) == form::withTable ? ", and the helix runs the other way along z" : "");
        case StartAngle:
            return fmt::format("The scan starts {:+g}° from ours. {} {:g}° {} every angle: at 0° our source is on +x.",
                               value[0], value[0] > 0 ? "Subtract" : "Add", std::abs(value[0]),
                               value[0] > 0 ? "from" : "to");
        case EndAngleRepeated:
            return fmt::format(
                "The angles step by the arc / {}, so the last view lies on the arc's end. Divide the arc by {}, "
                "as numpy.linspace does with endpoint=False.",
                trajectory.viewCount() - 1, trajectory.viewCount());
        case DetectorShift:
            return shiftMessage(value, detector);
        case Distances:
            return distancesMessage(mistakes.formOf(id), scene.scanner);
        case SizeScale:
            if (mistakes.formOf(id) == form::ofPhantom) {
                return fmt::format(
                    "The phantom is {0:g} times as large as ours. Divide its sizes and positions by {0:g}, and "
                    "check whether they are half or full lengths.",
                    value[0]);
            }
            return fmt::format(
                "The picture is magnified {:g} times as much as ours. Check the distance to the detector, and that "
                "a cell is {:.7g} × {:.7g} mm at the detector.",
                value[0], detector.cellMm[0], detector.cellMm[1]);
        case PhantomAxes:
            return fmt::format(
                "The phantom's axes are exchanged or mirrored: our point (x, y, z) lies at {0} in the stack. "
                "Move each point (x, y, z) of that phantom to {1}; our scan turns about z.",
                axesText(mistakes.axes), axesText(glm::transpose(mistakes.axes)));
        case RaysEndAtDetector:
            return "The rays end at the detector, so the part of the phantom behind it is left out. Let them run on, "
                   "or move "
                   "the detector clear of the phantom and enlarge its cells to match.";
        default:
            return diagnostic(
                "The stack is right, but has one ray through each cell's centre, where the scene averages {0} × {0}. "
                "Compare with {1}, or average as many.",
                detector.subsamples, assigning("scanner.detector.subsamples", 1));
    }
}

/// Such as "flip-rows with start-angle 90", for the mistakes of `other` that `mistakes` lacks.
std::string inPlaceOf(const Mistakes& other, const Mistakes& mistakes) {
    std::vector<std::string> parts;
    for (const CauseId id : other.ids()) {
        const std::vector<double> value = valueOf(id, other);
        const bool same =
            std::ranges::equal(value, valueOf(id, mistakes), [](double a, double b) { return std::abs(a - b) < 0.02; });
        if (mistakes.has(id) && same && (id != PhantomAxes || other.axes == mistakes.axes)) continue;
        const std::string detail =
            id == PhantomAxes ? axesText(other.axes) : fmt::format("{:g}", fmt::join(value, ", "));
        parts.push_back(fmt::format("{}{}{}", nameOf(id), detail.empty() ? "" : " ", detail));
    }
    return fmt::format("{}", fmt::join(parts, " with "));
}

std::string placeOf(const Gaps& gaps) {
    return gaps.views == 1 ? fmt::format("view {}", gaps.firstView)
                           : fmt::format("{} views, from view {} on", gaps.views, gaps.firstView);
}

}  // namespace

std::vector<Cause> causesOf(const Explanation& explanation, const Scene& scene) {
    const Mistakes& mistakes = explanation.mistakes;
    std::vector<Cause> causes;
    for (const CauseId id : mistakes.ids()) {
        Cause& cause = causes.emplace_back(Cause{id, valueOf(id, mistakes)});
        cause.message = messageOf(id, cause.value, mistakes, scene);
        for (const Mistakes& other : explanation.alike) {
            if (other.has(id)) continue;
            std::vector<std::string_view> replaced;
            for (const CauseId own : mistakes.ids()) {
                if (!other.has(own)) replaced.push_back(nameOf(own));
            }
            cause.message += fmt::format(" In place of {}, {} gives the same stack.", fmt::join(replaced, " with "),
                                         inPlaceOf(other, mistakes));
        }
    }
    return causes;
}

void Gaps::add(std::uint64_t count, int view) {
    if (count == 0) return;
    if (views++ == 0) firstView = view;
    cells += count;
}

Cause notFiniteCause(const Gaps& gaps) {
    return {NotFinite,
            {static_cast<double>(gaps.cells)},
            fmt::format(
                "{} cell{} NaN or infinite, in {}. Look for a division by zero, the root of a negative number or the "
                "logarithm of zero, and check the number type and byte order.",
                gaps.cells, gaps.cells == 1 ? " is" : "s are", placeOf(gaps))};
}

Cause unwrittenCause(const Gaps& gaps) {
    return {
        Unwritten,
        {static_cast<double>(gaps.cells)},
        fmt::format("{} cells were left at zero, in {}. Check that the loops or the launch cover every view, row and "
                    "column, and that the job ran to its end.",
                    gaps.cells, placeOf(gaps))};
}

Cause causeOfRest(CauseId id, const Comparison& comparison, const ViewSelection& views, const StackShape& stack,
                  int columns) {
    if (id == EdgesOnly) {
        return {id,
                {},
                diagnostic("What is left lies along the shapes' edges and cancels over wider areas, as it does for a "
                           "voxel projector ({:.3g} rms). The geometry is right. Use smaller voxels, or a larger {}.",
                           comparison.left.rms, Option::Tolerance)};
    }
    if (id == Noise) {
        return {id,
                {},
                diagnostic("What is left is random, as noise is ({:.3g} rms). The geometry is right. Compare a stack "
                           "without noise, or use a larger {}.",
                           comparison.left.rms, Option::Tolerance)};
    }
    const auto largestError = [](const ViewErrors& view) { return view.left.max; };
    const auto worst = std::ranges::max_element(comparison.views, {}, largestError);
    const auto wrongViews = std::ranges::count_if(
        comparison.views, [&](double error) { return error > comparison.bound; }, largestError);
    return {id,
            {},
            diagnostic("{} {} of {} views {} outside the tolerance, and the largest error, {:.3g}, is in view {} at "
                       "row {}, column {}. Check that the phantom, the scanner and the views are the same on both "
                       "sides, and look at the difference.{}",
                       comparison.mistakes.count() > 0
                           ? "With those mistakes undone, a few cells or views still differ."
                           : "No known mistake explains the difference, nor do any three together.",
                       wrongViews, views.size(), wrongViews == 1 ? "is" : "are", worst->left.max,
                       views[worst - comparison.views.begin()].number, worst->left.worstCell / columns,
                       worst->left.worstCell % columns,
                       stack.headerless ? diagnostic(" The file has no header, so check {}, {} and {} too.",
                                                     Option::Order, Option::Dtype, Option::BigEndian)
                                        : "")};
}

}  // namespace phantomscope::app::diagnosis
