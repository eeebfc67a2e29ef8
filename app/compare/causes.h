// The causes that `compare` can name. docs/check.md describes each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace phantomscope::app {

/// In the order of a report. Of two explanations that are otherwise as likely, that with the earlier causes leads.
enum class CauseId : std::uint8_t {
    NotFinite,
    Unwritten,
    BadCells,
    AxisOrder,
    Transmission,
    BeamHardening,
    ValueScale,
    ValueOffset,
    CellGain,
    FlipRows,
    FlipColumns,
    Transposed,
    ReversedTurn,
    StartAngle,
    EndAngleRepeated,
    Arc,
    Pitch,
    DetectorShift,
    AxisOffset,
    DetectorRoll,
    DetectorTilt,
    OtherBeam,
    CurvedDetector,
    Distances,
    SizeScale,
    PhantomShift,
    PhantomAxes,
    Wobble,
    OtherShape,
    RaysEndAtDetector,
    OneRayPerCell,
    EdgesOnly,
    Noise,
    Unexplained,
};

inline constexpr std::size_t causeCount = static_cast<std::size_t>(CauseId::Unexplained) + 1;

/// Such as "flip-rows".
std::string_view nameOf(CauseId id);
/// Such as "Upside down".
std::string_view titleOf(CauseId id);

}  // namespace phantomscope::app
