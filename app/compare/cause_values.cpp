#include "app/compare/cause_values.h"

#include <algorithm>
#include <cmath>

#include "app/compare/least_squares.h"

namespace phantomscope::app::diagnosis {
namespace {

using enum CauseId;

double wobbleOf(const Mistakes& mistakes, Parameter parameter) {
    double squares = 0;
    for (const auto& [number, added] : mistakes.wobble) squares += added[parameter] * added[parameter];
    return std::sqrt(squares / std::max(static_cast<double>(mistakes.wobble.size()), 1.0));
}

double spreadOf(const CellFaults& faults) {
    const std::vector<float>& pattern = faults.offsets.empty() ? faults.extraGains : faults.offsets;
    const auto known = std::ranges::count_if(pattern, [](float cell) { return cell != 0; });
    return std::sqrt(dotOf(pattern, pattern) / std::max(static_cast<double>(known), 1.0));
}

std::vector<double> exactValueOf(CauseId id, const Mistakes& mistakes, const MistakenScan& scan) {
    using P = Parameter;
    const MistakenScanner& scanner = scan.scanner();
    const Scanner gantry = scanner.gantryOf(mistakes);
    switch (id) {
        case BadCells:
            return {static_cast<double>(mistakes.cells->bad.size())};
        case BeamHardening:
            return {mistakes.beam().spectrum.tubeKv, mistakes.beam().spectrum.filters.front().thicknessMm};
        case ValueScale:
            return {mistakes.valueScale()};
        case CellGain:
            return {spreadOf(*mistakes.cells)};
        case StartAngle:
            return {mistakes[P::StartDeg]};
        case Arc:
            return {arcDegOf(scanner.ours().trajectory) * angleUnitOf(mistakes) * (1 + mistakes[P::ExtraArc])};
        case Pitch:
            return {scanner.feedMmOf(mistakes) / (1 + mistakes[P::ExtraArc])};
        case CurvedDetector:
            return {gantry.detector.curveRadiusMm};
        case Distances:
            return {gantry.sourceToAxisMm, gantry.axisToDetectorMm};
        case SizeScale:
            return {mistakes.sizeScale()};
        case Wobble:
            return {wobbleOf(mistakes, P::ShiftColumns), wobbleOf(mistakes, P::ShiftRows),
                    wobbleOf(mistakes, P::StartDeg), wobbleOf(mistakes, P::RollDeg)};
        case OtherShape:
            return {static_cast<double>(shapeOfSolid(scan.scene().phantom, mistakes.shapes.back().solid))};
        case Transmission:
            return {};
        default:
            break;
    }
    std::vector<double> values;
    for (const Parameter parameter : mistakes.parametersOf(id)) values.push_back(mistakes[parameter]);
    return values;
}

}  // namespace

double withDigits(double value, int digits) {
    if (value == 0 || !std::isfinite(value)) return 0;
    const double unit = std::pow(10.0, digits - 1 - std::floor(std::log10(std::abs(value))));
    return unit >= 1 ? std::round(value * unit) / unit : std::round(value * unit) * std::round(1 / unit);
}

double arcDegOf(const Trajectory& trajectory) {
    return trajectory.anglesDeg.empty() ? trajectory.arcDeg
                                        : trajectory.anglesDeg.back() - trajectory.anglesDeg.front();
}

std::size_t shapeOfSolid(const Phantom& phantom, std::size_t solid) {
    std::size_t passed = 0;
    const auto isIt = [&](const Shape& shape) { return shape.enabled && passed++ == solid; };
    return std::ranges::find_if(phantom.shapes, isIt) - phantom.shapes.begin();
}

std::vector<double> valueOf(CauseId id, const Mistakes& mistakes, const MistakenScan& scan) {
    std::vector<double> values = exactValueOf(id, mistakes, scan);
    if (id == BadCells || id == OtherShape) return values;
    if (id == BeamHardening) return {withDigits(values[0], 3), withDigits(values[1], 2)};
    double largest = 1e-300;
    for (const double value : values) largest = std::max(largest, std::abs(value));
    for (double& value : values) {
        if (id == StartAngle) value = std::remainder(value, 360);
        // Thousandths of a degree, a cell or a millimetre, or finer where that would leave under three digits.
        const double unit = std::max(1000.0, std::pow(10.0, 2 - std::floor(std::log10(largest))));
        const bool isRatio = id == ValueScale || id == SizeScale || id == ValueOffset;
        // Adding 0 turns -0 into 0.
        value = isRatio ? withDigits(value, 5) : withDigits(std::round(value * unit) / unit, 6) + 0.0;
        // A half turn is fitted a hair to either side.
        if (id == StartAngle && value < -179.9) value = 180;
    }
    return values;
}

std::vector<double> uncertaintyOf(CauseId id, const Mistakes& mistakes, const ParameterValues& uncertainties,
                                  const MistakenScan& scan) {
    const Parameters parameters = scan.parametersOf(mistakes, id);
    if (parameters.empty() || id == OtherShape || id == BeamHardening || uncertainties[parameters.front()] == 0)
        return {};
    const std::vector<double> values = exactValueOf(id, mistakes, scan);
    std::vector<double> deviations(values.size());
    for (const Parameter parameter : parameters) {
        Mistakes moved = mistakes;
        moved[parameter] += std::min(uncertainties[parameter], 100.0);
        const std::vector<double> others = exactValueOf(id, moved, scan);
        for (std::size_t index = 0; index < values.size(); ++index)
            deviations[index] = std::hypot(deviations[index], others[index] - values[index]);
    }
    for (double& deviation : deviations) deviation = withDigits(deviation, 2);
    return deviations;
}

}  // namespace phantomscope::app::diagnosis
