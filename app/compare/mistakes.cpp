#include "app/compare/mistakes.h"

#include <algorithm>

namespace phantomscope::app {
namespace {

template <class Self>
auto& sizeIn(Self& mistakes, Parameter parameter) {
    const int afterDensity = static_cast<int>(parameter) - static_cast<int>(Parameter::ShapeExtraDensity);
    if (afterDensity < 0) return mistakes.sizes.values[static_cast<std::size_t>(parameter)];
    if (const int face = static_cast<int>(parameter) - static_cast<int>(Parameter::FaceLowXMm); face >= 0)
        return mistakes.snapped.back().outwardMm[face];
    auto& shape = mistakes.shapes.back();
    return afterDensity == 0 ? shape.extraDensity : shape.amounts[afterDensity - 1];
}

Parameters distanceParameters(int how) {
    using enum Parameter;
    if (how == form::bothDistances) return {LogSourceToAxis, LogSourceToDetector};
    if (how == form::detectorMoved) return {LogSourceToDetector};
    if (how == form::axisMoved || how == form::sourceMoved) return {LogSourceToAxis};
    return {};
}

Parameters shapeParameters(ShapeChange::Kind kind) {
    using enum Parameter;
    switch (kind) {
        case ShapeChange::Kind::Density:
            return {ShapeExtraDensity};
        case ShapeChange::Kind::Moved:
        case ShapeChange::Kind::Resized:
        case ShapeChange::Kind::Turned:
            return {ShapeX, ShapeY, ShapeZ};
        case ShapeChange::Kind::Missing:
            break;
    }
    return {};
}

}  // namespace

double& Mistakes::operator[](Parameter parameter) {
    return sizeIn(*this, parameter);
}

double Mistakes::operator[](Parameter parameter) const {
    return sizeIn(*this, parameter);
}

Exposure Mistakes::beam() const {
    const int how = formOf(CauseId::BeamHardening);
    return {.spectrum = {.type = SpectrumType::Tube,
                         .tubeKv = std::clamp(100 * std::exp(sizes[Parameter::LogTubeKv]), 20.0, 160.0),
                         .filters = {{"Al", std::clamp(4 * std::exp(sizes[Parameter::LogFilter]), 0.05, 200.0)}}},
            .response = (how & form::counted) != 0 ? Response::Counting : Response::Integrating,
            .waterCorrection = (how & form::waterCorrected) != 0};
}

gpu::Vec3 Mistakes::phantomShiftMm() const {
    return {sizes[Parameter::PhantomXMm], sizes[Parameter::PhantomYMm], sizes[Parameter::PhantomZMm]};
}

void Mistakes::setPhantomShiftMm(const gpu::Vec3& shiftMm) {
    sizes[Parameter::PhantomXMm] = shiftMm.x;
    sizes[Parameter::PhantomYMm] = shiftMm.y;
    sizes[Parameter::PhantomZMm] = shiftMm.z;
}

Mistakes Mistakes::with(CauseId id, int how) const {
    Mistakes changed = *this;
    changed.forms[static_cast<std::size_t>(id)] = how;
    if (id == CauseId::StartAngle && how == form::quarterTurns) {
        changed[Parameter::StartDeg] = std::remainder(90 * std::round(changed[Parameter::StartDeg] / 90), 360);
        if (changed[Parameter::StartDeg] == 0) changed.forms[static_cast<std::size_t>(id)] = 0;
        return changed;
    }
    const Parameters kept = changed.parametersOf(id);
    for (const Parameter parameter : parametersOf(id)) {
        if (std::ranges::find(kept, parameter) == kept.end()) changed[parameter] = 0;
    }
    if (how != 0) return changed;
    if (id == CauseId::StartAngle) changed[Parameter::StartDeg] = 0;
    if (id == CauseId::PhantomAxes) changed.axes = gpu::Mat3(1);
    if (id == CauseId::OtherShape) changed.shapes.clear();
    if (id == CauseId::Wobble) changed.wobble.clear();
    return changed;
}

Parameters Mistakes::parametersOf(CauseId id) const {
    using enum Parameter;
    const int how = formOf(id);
    if (how == 0) return {};
    switch (id) {
        case CauseId::Transmission:
        case CauseId::ValueOffset:
            return {AddedValue};
        case CauseId::BeamHardening:
            return {LogTubeKv, LogFilter};
        case CauseId::ValueScale:
            return {ExtraGain};
        case CauseId::StartAngle:
            return how == form::plain ? Parameters{StartDeg} : Parameters();
        case CauseId::Arc:
            return how <= form::withTable ? Parameters{ExtraArc} : Parameters();
        case CauseId::Pitch:
            return {ExtraPitchMm};
        case CauseId::DetectorShift:
            return {ShiftColumns, ShiftRows};
        case CauseId::AxisOffset:
            return {AxisOffsetMm};
        case CauseId::DetectorRoll:
            return {RollDeg};
        case CauseId::DetectorTilt:
            return {TiltDeg, SlantDeg};
        case CauseId::CurvedDetector:
            return how == form::otherRadius ? Parameters{LogRadius} : Parameters();
        case CauseId::Distances:
            return distanceParameters(how);
        case CauseId::SizeScale:
            return {LogSize};
        case CauseId::PhantomShift:
            return {PhantomXMm, PhantomYMm, PhantomZMm};
        case CauseId::OtherShape:
            return shapes.empty() ? Parameters() : shapeParameters(shapes.back().kind);
        default:
            return {};
    }
}

std::vector<CauseId> Mistakes::ids() const {
    std::vector<CauseId> made;
    for (std::size_t id = 0; id < causeCount; ++id) {
        if (forms[id] != 0) made.push_back(static_cast<CauseId>(id));
    }
    return made;
}

int Mistakes::count() const {
    return static_cast<int>(causeCount - std::ranges::count(forms, 0));
}

}  // namespace phantomscope::app
