#include "app/compare/scanner_messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "app/compare/cause_values.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

bool isAbout(double ratio, double known) {
    return std::abs(ratio / known - 1) < 0.005;
}

std::string distancesMessage(int how, const std::vector<double>& theirs, const Scanner& scanner) {
    const std::array<std::string_view, 4> mixUps{
        "The source-to-detector distance was taken for the axis-to-detector one",
        "The axis-to-detector distance was taken for the source-to-detector one",
        "The source-to-axis and axis-to-detector distances are exchanged",
        "The source-to-axis and source-to-detector distances are exchanged"};
    return fmt::format(
        "{}. Use {:.7g} mm from source to axis and {:.7g} mm from axis to detector, which is {:.7g} mm from "
        "source to detector.",
        how < form::detectorMoved
            ? std::string(mixUps.at(how - 1))
            : fmt::format("The stack's source is {:g} mm from the axis and {:g} mm from the detector", theirs[0],
                          theirs[0] + theirs[1]),
        scanner.sourceToAxisMm, scanner.axisToDetectorMm, sourceToDetectorMm(scanner));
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

std::string arcMessage(int how, double arcDeg, const Trajectory& ours) {
    if (how == form::degreesAsRadians) return "Angles in degrees were taken as radians. Multiply them by π / 180.";
    if (how == form::radiansAsDegrees)
        return "Angles in radians were taken as degrees, so the scanner hardly turns. Multiply them by 180 / π.";
    const double ratio = arcDeg / arcDegOf(ours);
    std::string_view hint;
    if (isAbout(ratio, 0.5)) hint = arcDegOf(ours) == 360 ? ", which is half a turn" : ", which is half as much";
    if (isAbout(ratio, 2)) hint = ", which is twice as much";
    return fmt::format("The scan covers {:g}° in place of {:.7g}°{}. Multiply the step between views by {:.5g}.",
                       arcDeg, arcDegOf(ours), hint, 1 / ratio);
}

std::string pitchMessage(double pitchMm, const Trajectory& ours) {
    const double ratio = pitchMm / ours.pitchMm;
    std::string_view hint = "check the table's feed, which is a length and not a ratio";
    if (ours.pitchMm == 0) hint = "the scene is a circle";
    if (std::abs(ratio) < 0.005) hint = "the table stands still";
    if (isAbout(ratio, -1)) hint = "the table runs the other way";
    if (isAbout(std::abs(ratio), 2 * std::numbers::pi)) hint = "the feed in one turn was taken for that in one radian";
    if (isAbout(std::abs(ratio), 0.5 / std::numbers::pi))
        hint = "the feed in one radian was taken for that in one turn";
    return fmt::format("The feed per turn is {:g} mm, and ours {:.7g} mm: {}.", pitchMm, ours.pitchMm, hint);
}

std::string beamMessage(const Scanner& ours) {
    if (ours.beam == Beam::Parallel) return "The stack has a cone beam, and the scene a parallel one.";
    return fmt::format(
        "The stack has a parallel beam, and the scene a cone beam. Start the rays at a source {:.7g} mm from the axis.",
        ours.sourceToAxisMm);
}

std::string curveMessage(double radiusMm, const Detector& ours) {
    const auto described = [](double ownMm) {
        return ownMm > 0 ? fmt::format("curved with a radius of {:g} mm", ownMm) : std::string("flat");
    };
    return fmt::format("The stack's detector is {}, and the scene's is {}.", described(radiusMm),
                       described(ours.curveRadiusMm));
}

std::string sizeMessage(int how, double factor, const Detector& detector) {
    if (how == form::ofPhantom) {
        return fmt::format(
            "The phantom is {0:g} times as large as ours. Divide its sizes and positions by {0:g}, and "
            "check whether they are half or full lengths.",
            factor);
    }
    return fmt::format(
        "The picture is magnified {:g} times as much as ours. Check the distance to the detector, and that "
        "a cell is {:.7g} × {:.7g} mm at the detector.",
        factor, detector.cellMm[0], detector.cellMm[1]);
}

}  // namespace

std::string scannerMessageOf(CauseId id, const std::vector<double>& value, const Mistakes& mistakes,
                             const MistakenScanner& scanner) {
    const Scanner& ours = scanner.ours();
    const int how = mistakes.formOf(id);
    switch (id) {
        case ReversedTurn:
            return fmt::format(
                "The scan turns the other way{}. Negate the step between views: a growing angle takes our "
                "source from +x toward +y.",
                how == form::withTable ? ", and the helix runs the other way along z" : "");
        case StartAngle:
            return fmt::format("The scan starts {:+g}° from ours. {} {:g}° {} every angle: at 0° our source is on +x.",
                               value[0], value[0] > 0 ? "Subtract" : "Add", std::abs(value[0]),
                               value[0] > 0 ? "from" : "to");
        case EndAngleRepeated:
            return fmt::format(
                "The angles step by the arc / {}, so the last view lies on the arc's end. Divide the arc by {}, "
                "as numpy.linspace does with endpoint=False.",
                ours.trajectory.viewCount() - 1, ours.trajectory.viewCount());
        case Arc:
            return arcMessage(how, value[0], ours.trajectory);
        case Pitch:
            return pitchMessage(value[0], ours.trajectory);
        case DetectorShift:
            return shiftMessage(value, ours.detector) +
                   (scanner.gantryOf(mistakes).beam == Beam::Parallel && value[0] != 0
                        ? fmt::format(" In a parallel beam, axis-offset {:.4g} gives the same sideways shift.",
                                      value[0] * ours.detector.cellMm[0])
                        : "");
        case AxisOffset:
            return fmt::format(
                "The axis lies {:g} mm to the {} of the central ray, as the source sees it. Move the source and the "
                "detector that far to the {}, or correct the centre of rotation.",
                std::abs(value[0]), value[0] > 0 ? "right" : "left", value[0] > 0 ? "right" : "left");
        case DetectorRoll:
            return fmt::format("The detector is turned {:g}° {} in its own plane, as the source sees it. Turn it back.",
                               std::abs(value[0]), value[0] > 0 ? "anticlockwise" : "clockwise");
        case DetectorTilt:
            return fmt::format(
                "The detector is tilted {:g}° about its level axis and {:g}° about its upright one. Turn it back.",
                value[0], value[1]);
        case OtherBeam:
            return beamMessage(ours);
        case CurvedDetector:
            return curveMessage(value[0], ours.detector);
        case Distances:
            return distancesMessage(how, value, ours);
        case SizeScale:
            return sizeMessage(how, value[0], ours.detector);
        case Wobble:
            return fmt::format(
                "The geometry changes from view to view, by {:.2g} columns, {:.2g} rows, {:.2g}° of angle and {:.2g}° "
                "of "
                "roll, each rms. A calibration for each view gives the poses.",
                value[0], value[1], value[2], value[3]);
        default:
            throw std::logic_error("this cause does not lie in the scanner");
    }
}

}  // namespace phantomscope::app::diagnosis
