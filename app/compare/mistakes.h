// How someone's stack comes from our scene: the mistakes that they made, and the size of each.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include "app/compare/causes.h"
#include "app/scene/scene.h"

namespace phantomscope::app {

/// The ways in which a mistake can be made. Most have only the first.
namespace form {
inline constexpr int plain = 1;
// BeamHardening. Either or both of these are added to the plain form.
inline constexpr int waterCorrected = 2;
inline constexpr int counted = 4;

inline constexpr int withTable = 2;  ///< ReversedTurn, EndAngleRepeated, Arc: a helix's height follows the angle.
inline constexpr int degreesAsRadians = 3;  ///< Arc.
inline constexpr int radiansAsDegrees = 4;  ///< Arc.
inline constexpr int quarterTurns = 2;      ///< StartAngle: by a multiple of 90°, which needs no fit.
inline constexpr int aboutZero = 2;         ///< Pitch: each height is scaled, the first too.
inline constexpr int straight = 2;     ///< DetectorShift: a curved detector moves sideways, rather than along itself.
inline constexpr int ofPhantom = 2;    ///< SizeScale: the phantom is larger, rather than the cells smaller.
inline constexpr int otherRadius = 2;  ///< CurvedDetector. The plain form exchanges flat and curved about the source.

// Distances. The first four have no size to fit.
inline constexpr int detectorTooFar = 1;     ///< Source-to-detector is taken for axis-to-detector.
inline constexpr int detectorTooNear = 2;    ///< The reverse.
inline constexpr int exchangedAtAxis = 3;    ///< Source-to-axis and axis-to-detector are exchanged.
inline constexpr int exchangedAtSource = 4;  ///< Source-to-axis and source-to-detector are exchanged.
inline constexpr int detectorMoved = 5;      ///< The detector alone is elsewhere along the central ray.
inline constexpr int axisMoved = 6;
inline constexpr int sourceMoved = 7;
inline constexpr int bothDistances = 8;
}  // namespace form

/// The numbers that a fit can move. Each is 0 where its mistake is not made.
enum class Parameter : std::uint8_t {
    ExtraGain,   ///< Their values are ours times 1 plus this.
    AddedValue,  ///< In their units. For intensities, minus the logarithm of the open beam.
    LogTubeKv,   ///< This and the next are logarithms of shares of a middling tube. See `Mistakes::beam`.
    LogFilter,
    StartDeg,
    ExtraArc,      ///< Their arc is ours times 1 plus this.
    ExtraPitchMm,  ///< Added to the table's feed in one of our turns.
    ShiftColumns,  ///< How far the picture has moved toward higher columns, before any flip.
    ShiftRows,
    AxisOffsetMm,  ///< The axis lies this far to the right of the central ray.
    TiltDeg,       ///< This and the next two are added to the detector's `rotation_deg`.
    SlantDeg,
    RollDeg,
    LogRadius,  ///< The logarithms are those of their length over ours.
    LogSourceToAxis,
    LogSourceToDetector,
    LogSize,  ///< Of the picture.
    PhantomXMm,
    PhantomYMm,
    PhantomZMm,
    ShapeExtraDensity,  ///< This and the next three belong to the last of `Mistakes::shapes`.
    ShapeX,
    ShapeY,
    ShapeZ,
    FaceLowXMm,  ///< This and the rest belong to the last of `Mistakes::snapped`.
    FaceHighXMm,
    FaceLowYMm,
    FaceHighYMm,
    FaceLowZMm,
    FaceHighZMm,
};

inline constexpr std::size_t parameterCount = static_cast<std::size_t>(Parameter::FaceHighZMm) + 1;
using Parameters = std::vector<Parameter>;

struct ParameterValues {
    std::array<double, parameterCount> values{};

    double& operator[](Parameter parameter) { return values[static_cast<std::size_t>(parameter)]; }
    double operator[](Parameter parameter) const { return values[static_cast<std::size_t>(parameter)]; }
    bool operator==(const ParameterValues&) const = default;
};

/// One shape that differs in their phantom.
struct ShapeChange {
    enum class Kind : std::uint8_t { Missing, Density, Moved, Resized, Turned };

    std::size_t solid = 0;  ///< Its place among the shapes that are switched on.
    Kind kind = Kind::Missing;
    double extraDensity = 0;
    /// Millimetres added to its centre or to its half axes, or degrees by which it turns about its own axes.
    Triple amounts{};

    bool operator==(const ShapeChange&) const = default;
};

/// How far their voxels have moved the faces of one solid.
struct SnappedFaces {
    std::size_t solid = 0;
    std::array<double, 6> outwardMm{};  ///< The low and the high face along each of its own axes.

    bool operator==(const SnappedFaces&) const = default;
};

/// What is wrong with single cells in every view. The cells are in our layout, and their values in our units.
struct CellFaults {
    std::vector<std::size_t> bad;
    std::vector<float> offsets, extraGains;  ///< At most one is filled, with a value for each cell.
};

struct Mistakes {
    std::array<int, causeCount> forms{};  ///< 0 where the mistake is not made.
    ParameterValues sizes;                ///< Use the subscript, which knows where those of a shape are.
    gpu::Mat3 axes{1};                    ///< Takes a point of our phantom to theirs, before any shift.
    std::vector<ShapeChange> shapes;
    std::vector<SnappedFaces> snapped;      ///< No mistake, but a part of `edges-only`.
    std::map<int, ParameterValues> wobble;  ///< What each view, by its number, adds to the sizes.
    std::shared_ptr<const CellFaults> cells;

    double& operator[](Parameter parameter);
    double operator[](Parameter parameter) const;
    double valueScale() const { return 1 + sizes[Parameter::ExtraGain]; }
    /// What an intensity is where nothing is in the way.
    double brightness() const { return std::exp(-sizes[Parameter::AddedValue]); }
    double sizeScale() const { return std::exp(sizes[Parameter::LogSize]); }
    /// The tube and the detector that stand for theirs, under BeamHardening.
    Exposure beam() const;
    gpu::Vec3 phantomShiftMm() const;
    void setPhantomShiftMm(const gpu::Vec3& shiftMm);

    int formOf(CauseId id) const { return forms[static_cast<std::size_t>(id)]; }
    bool has(CauseId id) const { return formOf(id) != 0; }
    /// A form of 0 takes the mistake away, with its size.
    Mistakes with(CauseId id, int how = form::plain) const;
    /// The numbers that give this mistake its size, in the form in which it is made.
    Parameters parametersOf(CauseId id) const;
    /// In the order of CauseId.
    std::vector<CauseId> ids() const;
    int count() const;
    bool operator==(const Mistakes&) const = default;
};

}  // namespace phantomscope::app
