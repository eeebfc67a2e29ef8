// The mistakes that `compare` can name. docs/check.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "app/scene/scene.h"

namespace phantomscope::app {

/// In the order that settles a tie: the earlier wins.
enum class CauseId : std::uint8_t {
    NotFinite,
    Unwritten,
    Transmission,
    ValueScale,
    FlipRows,
    FlipColumns,
    Transposed,
    ReversedTurn,
    StartAngle,
    EndAngleRepeated,
    DetectorShift,
    Distances,
    SizeScale,
    PhantomAxes,
    RaysEndAtDetector,
    OneRayPerCell,
    EdgesOnly,
    Noise,
    Unexplained,
};

inline constexpr std::size_t causeCount = static_cast<std::size_t>(CauseId::Unexplained) + 1;

/// Such as "flip-rows".
std::string_view nameOf(CauseId id);

/// The ways in which a mistake can be made. Most have only the first.
namespace form {
inline constexpr int plain = 1;
inline constexpr int withTable = 2;          ///< ReversedTurn, EndAngleRepeated: a helix's height follows the angle.
inline constexpr int alongArc = 2;           ///< DetectorShift: a curved detector slides along itself.
inline constexpr int ofPhantom = 2;          ///< SizeScale: the phantom is larger, rather than the cells smaller.
inline constexpr int detectorTooFar = 1;     ///< Distances: source-to-detector is taken for axis-to-detector.
inline constexpr int detectorTooNear = 2;    ///< Distances: the reverse.
inline constexpr int exchangedAtAxis = 3;    ///< Distances: source-to-axis and axis-to-detector are exchanged.
inline constexpr int exchangedAtSource = 4;  ///< Distances: source-to-axis and source-to-detector are exchanged.
}  // namespace form

/// How their stack comes from our scene. A value keeps its default unless its mistake is made.
struct Mistakes {
    std::array<int, causeCount> forms{};  ///< 0 where the mistake is not made.
    double brightness = 1;                ///< Transmission: what a cell holds where nothing is in the way.
    double valueScale = 1;
    double startDeg = 0;
    Pair shiftCells{};  ///< How far the picture has moved toward higher columns and rows, before any flip.
    double sizeScale = 1;
    gpu::Mat3 axes{1};  ///< Takes a point of our phantom to theirs.

    int formOf(CauseId id) const { return forms[static_cast<std::size_t>(id)]; }
    bool has(CauseId id) const { return formOf(id) != 0; }
    /// A form of 0 takes the mistake away, with its value.
    Mistakes with(CauseId id, int how = form::plain) const;
    /// In the order of CauseId.
    std::vector<CauseId> ids() const;
    int count() const;
    bool operator==(const Mistakes&) const = default;
};

}  // namespace phantomscope::app
