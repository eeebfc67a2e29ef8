#include "app/compare/equivalents.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

Mistakes toggled(const Mistakes& mistakes, CauseId id) {
    return mistakes.with(id, mistakes.has(id) ? 0 : form::plain);
}

/// Marks the mistake as made, in the form that it has or else in this one, and sets one of its numbers.
void setSize(Mistakes& mistakes, CauseId id, Parameter parameter, double value, int how = form::plain) {
    if (!mistakes.has(id) && std::abs(value) < 1e-9) return;
    if (!mistakes.has(id)) mistakes = mistakes.with(id, how);
    mistakes[parameter] = value;
}

void setAxes(Mistakes& mistakes, const gpu::Mat3& turn) {
    const gpu::Mat3 axes = turn * mistakes.axes;
    mistakes = mistakes.with(PhantomAxes, axes == gpu::Mat3(1) ? 0 : form::plain);
    mistakes.axes = axes;
    mistakes.setPhantomShiftMm(turn * mistakes.phantomShiftMm());
}

void setStart(Mistakes& mistakes, double startDeg) {
    mistakes = mistakes.with(StartAngle);
    mistakes[Parameter::StartDeg] = std::remainder(startDeg, 360);
}

/// Mirrors the whole scanner and the phantom along z, and turns the pictures upside down.
Mistakes mirroredRows(const MistakenScan& scan, const Mistakes& before) {
    using enum Parameter;
    const MistakenScanner& scanner = scan.scanner();
    const Detector& detector = scanner.ours().detector;
    Mistakes after = toggled(before, before.has(Transposed) ? FlipColumns : FlipRows);
    setAxes(after, gpu::Mat3(1, 0, 0, 0, 1, 0, 0, 0, -1));
    if (scanner.hasPoses()) return after;
    setSize(after, Pitch, ExtraPitchMm, before[ExtraPitchMm] - 2 * scanner.feedMmOf(before));
    const auto startMm = [&](const Mistakes& mistakes) {
        return scanner.positionOf(mistakes, scanner.first()).heightMm;
    };
    setSize(after, PhantomShift, PhantomZMm, startMm(after) + startMm(before) - before[PhantomZMm]);
    const double rowMm = scan.gridOf(before).cellHeightMm * cellScaleOf(before);
    setSize(after, DetectorShift, ShiftRows, -2 * detector.offsetMm[1] / rowMm - before[ShiftRows]);
    setSize(after, DetectorTilt, TiltDeg, -2 * detector.rotationDeg[0] - before[TiltDeg]);
    setSize(after, DetectorRoll, RollDeg, -2 * detector.rotationDeg[2] - before[RollDeg]);
    return after;
}

/// Mirrors them along y, and the pictures left to right.
Mistakes mirroredColumns(const MistakenScan& scan, const Mistakes& before) {
    using enum Parameter;
    const MistakenScanner& scanner = scan.scanner();
    const Detector& detector = scanner.ours().detector;
    Mistakes after = toggled(toggled(before, before.has(Transposed) ? FlipRows : FlipColumns), ReversedTurn);
    setAxes(after, gpu::Mat3(1, 0, 0, 0, -1, 0, 0, 0, 1));
    setStart(after, before[StartDeg] - 2 * scanner.positionOf(before, scanner.first()).angleDeg);
    if (scanner.hasPoses()) return after;
    setSize(after, Pitch, ExtraPitchMm, after[ExtraPitchMm] + scanner.feedMmOf(before) - scanner.feedMmOf(after));
    const double columnMm = scan.gridOf(before).cellWidthMm * cellScaleOf(before);
    setSize(after, DetectorShift, ShiftColumns, 2 * detector.offsetMm[0] / columnMm - before[ShiftColumns]);
    setSize(after, AxisOffset, AxisOffsetMm, -before[AxisOffsetMm]);
    setSize(after, DetectorTilt, SlantDeg, -2 * detector.rotationDeg[1] - before[SlantDeg]);
    setSize(after, DetectorRoll, RollDeg, -2 * detector.rotationDeg[2] - before[RollDeg]);
    return after;
}

/// A parallel beam gives the mirror image from the opposite side.
Mistakes fromBehind(const MistakenScan& scan, const Mistakes& before) {
    using enum Parameter;
    const Detector& detector = scan.scene().scanner.detector;
    Mistakes after = toggled(before, before.has(Transposed) ? FlipRows : FlipColumns);
    setStart(after, before[StartDeg] + 180);
    const double columnMm = scan.gridOf(before).cellWidthMm * cellScaleOf(before);
    setSize(after, DetectorShift, ShiftColumns, 2 * detector.offsetMm[0] / columnMm - before[ShiftColumns]);
    setSize(after, DetectorRoll, RollDeg, -2 * detector.rotationDeg[2] - before[RollDeg]);
    return after;
}

/// Quarter turns go either wholly into the start, or as far as they can into the axes.
void appendQuarterTurns(const Mistakes& mistakes, std::vector<Mistakes>& all) {
    for (const double turnDeg : {0.0, 90.0, 180.0, -90.0}) {
        Mistakes turned = mistakes;
        setAxes(turned, rotationOf({0, 0, turnDeg}));
        setStart(turned, mistakes[Parameter::StartDeg] + turnDeg);
        if (!turned.has(PhantomAxes) || std::abs(turned[Parameter::StartDeg]) <= 45) all.push_back(turned);
    }
}

/// The other mistakes that give the same step between views, and the same feed.
void appendSteps(const MistakenScan& scan, const Mistakes& before, std::vector<Mistakes>& all) {
    const MistakenScanner& scanner = scan.scanner();
    if (!scan.allows(before, Arc) || angleUnitOf(before) != 1) return;
    const double factor = scanner.angleFactorOf(before);
    const double overshoot = 1.0 / (scanner.ours().trajectory.viewCount() - 1);
    const bool reachesEnd = std::abs(std::abs(factor) - 1 - overshoot) < 0.3 * overshoot;
    for (const int how : {form::plain, form::withTable}) {
        if (how == form::withTable && scanner.ours().trajectory.pitchMm == 0) continue;
        Mistakes after = before.with(Arc, 0).with(ReversedTurn, factor < 0 ? how : 0);
        after = after.with(EndAngleRepeated, reachesEnd ? how : 0);
        setSize(after, Arc, Parameter::ExtraArc, factor / scanner.angleFactorOf(after) - 1, how);
        setSize(after, Pitch, Parameter::ExtraPitchMm,
                after[Parameter::ExtraPitchMm] + scanner.feedMmOf(before) - scanner.feedMmOf(after));
        if (after.forms != before.forms) all.push_back(after);
    }
}

/// Whether a wrong size of the cells is likelier than the wrong distance that magnifies as much. People type round
/// numbers, and they confuse the cell at the detector with that at the axis.
bool suggestsCells(const Scanner& ours, double zoom) {
    const double magnification = magnificationOf(ours);
    const double distanceMm = zoom * sourceToDetectorMm(ours);
    const auto isNear = [zoom](double known) { return std::abs(zoom / known - 1) < 0.003; };
    const auto isWhole = [](double value, double within) { return std::abs(std::remainder(value, 1)) < within; };
    const auto isRound = [&](double factor) { return isWhole(100 * factor, 0.003); };
    return distanceMm < ours.sourceToAxisMm ||
           std::ranges::any_of(std::array{magnification, 1 / magnification, 2.0, 0.5, 10.0, 0.1}, isNear) ||
           ((isRound(zoom) || isRound(1 / zoom)) && !isWhole(distanceMm, 0.03));
}

double ownCostOf(const MistakenScan& scan, const Mistakes& mistakes, CauseId id) {
    const int how = mistakes.formOf(id);
    switch (id) {
        case StartAngle:
            if (mistakes.has(PhantomAxes) && std::abs(mistakes[Parameter::StartDeg]) > 45) return 1.05;
            return how == form::quarterTurns && std::abs(mistakes[Parameter::StartDeg]) == 90 ? 0.7 : 1;
        case EndAngleRepeated:
            return 0.9;
        case Arc:
            return how > form::withTable ? 0.9 : 1;
        case AxisOffset:
        case DetectorTilt:
            return 1.1;
        case CurvedDetector:
            return how == form::otherRadius ? 1.3 : 1;
        case Distances:
            return how == form::bothDistances ? 1.6 : (how < form::detectorMoved ? 0.6 : 1);
        case SizeScale:
            return how == form::plain && suggestsCells(scan.scene().scanner, mistakes.sizeScale()) ? 0.95 : 1.02;
        case PhantomShift:
            return 1.2;
        case PhantomAxes: {
            // Nobody turns a phantom and mirrors it along z. They store the bottom row first, and start elsewhere.
            const gpu::Mat3& axes = mistakes.axes;
            return axes[2][2] < 0 && glm::determinant(axes) < 0 && axes[0][0] != 1 ? 1.8 : 1.05;
        }
        case OtherShape:
            return static_cast<double>(mistakes.shapes.size());
        default:
            return 1;
    }
}

}  // namespace

double costOf(const MistakenScan& scan, const Mistakes& mistakes) {
    double cost = 0;
    for (const CauseId id : mistakes.ids()) {
        // Between equals, the earlier cause wins, and then the form with fewer numbers.
        cost += ownCostOf(scan, mistakes, id) + 3e-4 * static_cast<int>(id) +
                2e-5 * static_cast<double>(mistakes.parametersOf(id).size()) + 1e-6 * mistakes.formOf(id);
    }
    return cost;
}

Mistakes loosened(const MistakenScan& scan, Mistakes mistakes, std::span<const CauseId> ids) {
    for (const CauseId id : ids) {
        if ((mistakes.has(id) && id != StartAngle) || !scan.allows(mistakes, id)) continue;
        mistakes = mistakes.with(id, id == Distances ? form::bothDistances : form::plain);
    }
    return mistakes;
}

Mistakes loosened(const MistakenScan& scan, Mistakes mistakes) {
    return loosened(scan, std::move(mistakes),
                    std::array{ValueScale, ValueOffset, StartAngle, Arc, Pitch, DetectorShift, AxisOffset, DetectorRoll,
                               DetectorTilt, Distances, SizeScale, PhantomShift});
}

std::vector<Mistakes> sameRays(const MistakenScan& scan, const Mistakes& mistakes) {
    std::vector<Mistakes> mirrored{mistakes, mirroredColumns(scan, mistakes)};
    if (scan.gridOf(mistakes).beam == Beam::Parallel && !scan.scanner().hasPoses()) {
        mirrored.push_back(fromBehind(scan, mirrored[0]));
        mirrored.push_back(fromBehind(scan, mirrored[1]));
    }
    for (std::size_t index = 0, before = mirrored.size(); index < before && !scan.scanner().hasOneRow(); ++index)
        mirrored.push_back(mirroredRows(scan, mirrored[index]));
    std::vector<Mistakes> turned;
    for (const Mistakes& each : mirrored) appendQuarterTurns(each, turned);
    std::vector<Mistakes> all = turned;
    for (const Mistakes& each : turned) appendSteps(scan, each, all);
    return all;
}

std::vector<Mistakes> sameSizes(const MistakenScan& scan, const Mistakes& mistakes) {
    using enum Parameter;
    const MistakenScanner& scanner = scan.scanner();
    const Scanner& ours = scanner.ours();
    std::vector<Mistakes> all;
    if (mistakes.has(Pitch) && ours.trajectory.pitchMm != 0 && scanner.first().heightMm != 0) {
        Mistakes other = mistakes.with(Pitch, mistakes.formOf(Pitch) == form::plain ? form::aboutZero : form::plain);
        const auto startMm = [&](const Mistakes& own) { return scanner.positionOf(own, scanner.first()).heightMm; };
        setSize(other, PhantomShift, PhantomZMm, mistakes[PhantomZMm] + startMm(other) - startMm(mistakes));
        all.push_back(other);
    }
    if (scan.gridOf(mistakes).curveRadiusMm > 0 && mistakes.has(DetectorShift))
        all.push_back(
            mistakes.with(DetectorShift, mistakes.formOf(DetectorShift) == form::plain ? form::straight : form::plain));
    if (mistakes.formOf(StartAngle) == form::plain && mistakes.has(DetectorShift) && scan.allows(mistakes, Distances)) {
        // An axis beside the central ray is another start, with a detector that is shifted and turned back as far.
        const Scanner gantry = scanner.gantryOf(mistakes);
        const double turnDeg =
            mistakes.has(DetectorTilt) ? mistakes[SlantDeg] : -std::remainder(mistakes[StartDeg], 90);
        const double offsetMm = gantry.sourceToAxisMm * std::tan(glm::radians(turnDeg));
        Mistakes other = loosened(scan, mistakes, std::array{StartAngle, DetectorShift, AxisOffset});
        other[AxisOffsetMm] += offsetMm;
        other[StartDeg] += turnDeg;
        other[SlantDeg] = 0;
        other[ShiftColumns] -=
            offsetMm * magnificationOf(gantry) / (scan.gridOf(mistakes).cellWidthMm * cellScaleOf(mistakes));
        if (std::abs(turnDeg) < 5) all.push_back(std::abs(other[TiltDeg]) < 0.05 ? other.with(DetectorTilt, 0) : other);
    }
    if (mistakes.formOf(CurvedDetector) == form::otherRadius) all.push_back(mistakes.with(CurvedDetector));
    if (!mistakes.has(Distances) && !mistakes.has(SizeScale)) return all;

    const Mistakes base = mistakes.with(Distances, 0).with(SizeScale, 0);
    const double zoom = scanner.zoomOf(mistakes) / scanner.zoomOf(base);
    if (!(zoom > 0)) return all;
    const auto add = [&](const Mistakes& made, Parameter parameter, double factor) {
        if (factor > 0) all.emplace_back(made)[parameter] = std::log(factor);
    };
    add(base.with(SizeScale), LogSize, zoom);
    add(base.with(SizeScale, form::ofPhantom), LogSize, zoom);
    if (!scan.allows(base, Distances)) return all;
    add(base.with(Distances, form::detectorMoved), LogSourceToDetector, zoom);
    add(base.with(Distances, form::axisMoved), LogSourceToAxis, 1 / zoom);
    const double magnification = sourceToDetectorMm(ours) / ours.sourceToAxisMm;
    if (const double beyond = zoom * magnification - 1; beyond > 0.01)
        add(base.with(Distances, form::sourceMoved), LogSourceToAxis, (magnification - 1) / beyond);
    const double nearness = scanner.sourceDistanceRatioOf(mistakes);
    Mistakes both = base.with(Distances, form::bothDistances);
    both[LogSourceToAxis] = std::log(nearness);
    add(both, LogSourceToDetector, zoom * nearness);
    for (int how = form::detectorTooFar; how < form::detectorMoved; ++how) {
        const Mistakes mixedUp = base.with(Distances, how);
        const double rest = scanner.zoomOf(mistakes) / scanner.zoomOf(mixedUp);
        if (!(rest > 0) || !std::isfinite(rest)) continue;
        // With another size beside it, the mix-up shows only in the perspective.
        const double ownNearness = scanner.gantryOf(mixedUp).sourceToAxisMm / ours.sourceToAxisMm;
        if (std::abs(std::log(rest)) < 0.05 || (ownNearness != 1 && std::abs(ownNearness / nearness - 1) < 0.1))
            add(mixedUp.with(SizeScale), LogSize, rest);
    }
    return all;
}

std::vector<Mistakes> withFewer(const Mistakes& mistakes) {
    std::vector<Mistakes> all;
    for (const CauseId id : {FlipRows, FlipColumns, ReversedTurn, StartAngle, EndAngleRepeated, Arc, PhantomAxes}) {
        if (mistakes.has(id)) all.push_back(mistakes.with(id, 0));
    }
    for (const auto& [one, other] : {std::pair(PhantomShift, StartAngle), std::pair(PhantomShift, DetectorShift),
                                     std::pair(AxisOffset, DetectorShift)}) {
        if (!mistakes.has(one) || !mistakes.has(other)) continue;
        all.push_back(mistakes.with(one, 0));
        all.push_back(all.back().with(other, 0));
    }
    return all;
}

std::vector<Mistakes> otherScanners(const MistakenScan& scan, const Mistakes& mistakes) {
    const MistakenScanner& scanner = scan.scanner();
    std::vector<Mistakes> all;
    if (scan.allows(mistakes, OtherBeam)) {
        Mistakes other = toggled(mistakes, OtherBeam);
        for (const CauseId id : {Distances, SizeScale, AxisOffset, DetectorTilt, CurvedDetector})
            other = other.with(id, 0);
        const double zoom = scanner.zoomOf(mistakes) / scanner.zoomOf(other);
        if (zoom > 0) all.emplace_back(other.with(SizeScale))[Parameter::LogSize] = std::log(zoom);
        if (zoom > 0 && scan.gridOf(other).beam == Beam::Cone) all.push_back(fromBehind(scan, all.back()));
    }
    if (scan.allows(mistakes, CurvedDetector)) {
        all.push_back(toggled(mistakes, CurvedDetector));
        if (scan.gridOf(mistakes).curveRadiusMm > 0) all.push_back(mistakes.with(CurvedDetector, form::otherRadius));
    }
    if (scan.allows(mistakes, RaysEndAtDetector)) all.push_back(toggled(mistakes, RaysEndAtDetector));
    return all;
}

bool isSameViewing(const MistakenScan& scan, const ViewSelection& views, const Mistakes& a, const Mistakes& b,
                   double withinDeg) {
    if (a.has(Transposed) != b.has(Transposed)) return false;
    // The directions of the rays, and of the stored rows and columns, in our phantom.
    const auto frameOf = [&](const Mistakes& mistakes, const SelectedView& view) {
        const gpu::Mat3 turn = rotationOf({0, 0, scan.scanner().positionOf(mistakes, view.position).angleDeg});
        const double right = mistakes.has(mistakes.has(Transposed) ? FlipRows : FlipColumns) ? -1 : 1;
        const double up = mistakes.has(mistakes.has(Transposed) ? FlipColumns : FlipRows) ? -1 : 1;
        return glm::transpose(mistakes.axes) * gpu::Mat3(turn[0], right * turn[1], up * turn[2]);
    };
    const double least = std::cos(glm::radians(withinDeg));
    return std::ranges::all_of(views, [&](const SelectedView& view) {
        const gpu::Mat3 both = glm::transpose(frameOf(a, view)) * frameOf(b, view);
        return std::min({both[0][0], both[1][1], both[2][2]}) > least;
    });
}

}  // namespace phantomscope::app::diagnosis
