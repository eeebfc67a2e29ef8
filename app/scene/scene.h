// The scene that users edit. Lengths are millimetres and angles degrees. The initialisers are the file's defaults.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/physics/materials.h"
#include "gpu/geometry.h"

namespace phantomscope::app {

using Pair = std::array<double, 2>;
using Triple = std::array<double, 3>;

// fields.cpp spells these, in the same order.
using ShapeType = gpu::SolidKind;
using gpu::Beam;
using gpu::Overlap;

/// A normal of any length in the shape's own axes, then an offset in millimetres.
using ClipPlane = std::array<double, 4>;
/// The source (for a parallel beam, the direction), the detector's centre, right and up. Directions have any length.
using ListedPose = std::array<double, 12>;

/// A swing about the shape's place and size, `cycles` times in the whole scan.
struct Motion {
    Triple shiftMm{};
    Triple swell{};
    double cycles = 1;
    double phaseDeg = 0;

    bool moves() const { return shiftMm != Triple{} || swell != Triple{}; }
    bool operator==(const Motion&) const = default;
};

enum class RepeatKind : std::uint8_t { None, Ring, Row, Grid };

/// Shapes that are handled as one. It has no effect on any picture. Each member holds a copy, so every edit of shapes
/// keeps the groups whole, and members with the same name hold the same.
struct Group {
    std::string name;
    std::optional<std::uint32_t> colour;  ///< 0xRRGGBB.
    bool locked = false;
    RepeatKind repeat = RepeatKind::None;
    std::array<int, 3> counts{1, 1, 1};  ///< Of the copies. Only a grid uses the last two.
    bool turnsCopies = false;

    bool operator==(const Group&) const = default;
};

struct Shape {
    std::string name;
    ShapeType type = ShapeType::Ellipsoid;
    bool enabled = true;
    double density = 1;
    Triple centerMm{};
    Triple halfAxesMm{50, 50, 50};
    Triple rotationDeg{};
    double topScale = 0;
    std::vector<ClipPlane> clipPlanes;
    std::string material = "water";
    Motion motion;
    std::vector<Group> groups;  ///< Those that it lies in, from the outermost inward.

    bool operator==(const Shape&) const = default;
};

using Shapes = std::vector<Shape>;

struct Phantom {
    std::string name = "Phantom";
    Overlap overlap = Overlap::Add;
    Shapes shapes;
    Mixtures materials;

    bool operator==(const Phantom&) const = default;
};

struct Detector {
    int columns = 960;
    int rows = 768;
    Pair cellMm{0.254, 0.254};
    int subsamples = 10;
    Pair offsetMm{};
    Triple rotationDeg{};
    double curveRadiusMm = 0;

    bool operator==(const Detector&) const = default;
};

struct Trajectory {
    int views = 720;
    double startDeg = 0;
    double arcDeg = 360;
    double pitchMm = 0;
    double startZMm = 0;
    int passes = 1;
    /// Either list, unless it is empty, replaces the circle or helix.
    std::vector<double> anglesDeg;
    std::vector<ListedPose> poses;

    bool isList() const { return !anglesDeg.empty() || !poses.empty(); }
    int viewCount() const { return isList() ? static_cast<int>(anglesDeg.size() + poses.size()) : views; }
    bool operator==(const Trajectory&) const = default;
};

/// Where a detector sits.
struct Mount {
    Pair offsetMm{};
    Triple rotationDeg{};

    bool operator==(const Mount&) const = default;
};

struct Scanner {
    Beam beam = Beam::Cone;
    double sourceToAxisMm = 1000;
    double axisToDetectorMm = 230;
    Detector detector;
    Trajectory trajectory;
    Pair focalSpotMm{};
    int focalSamples = 3;
    /// A lesson's misaligned detector. Views are projected with it, and reconstructed with `detector`. It is not saved.
    std::optional<Mount> trueMount;

    bool operator==(const Scanner&) const = default;
};

/// A filter, or the detector's absorber. It has its material's usual density.
struct Sheet {
    std::string material;
    double thicknessMm = 0;

    bool operator==(const Sheet&) const = default;
};

using Sheets = std::vector<Sheet>;

enum class SpectrumType : std::uint8_t { None, Monochromatic, Tube, Table };
enum class Response : std::uint8_t { Integrating, Counting };

struct Spectrum {
    SpectrumType type = SpectrumType::None;
    double tubeKv = 120;
    double anodeDeg = 12;
    Sheets filters{{"Al", 2.5}};
    double energyKev = 70;
    std::vector<Pair> table;  ///< Each entry is an energy in keV, and the photons there.

    bool operator==(const Spectrum&) const = default;
};

struct Exposure {
    double attenuationPerMm = 0.02;
    double photons = 0;
    std::int64_t seed = 1;
    double electronicNoise = 0;
    double gainSpread = 0;
    double deadCells = 0;
    Spectrum spectrum;
    Response response = Response::Integrating;
    Sheet absorber{"CsI", 0};
    Pair energyWindowKev{0, mostKev};
    bool waterCorrection = true;

    bool hasSpectrum() const { return spectrum.type != SpectrumType::None; }
    /// Whether the seed has any effect.
    bool isRandom() const { return photons > 0 || gainSpread > 0 || deadCells > 0; }
    bool operator==(const Exposure&) const = default;
};

enum class MeasurementType : std::uint8_t { Ruler, Angle, Profile, Circle, Rectangle };
enum class PictureKind : std::uint8_t { Detector, Slice, Reconstruction };

/// The picture that a measurement is drawn on. The detector has no plane.
struct PicturePlace {
    PictureKind kind = PictureKind::Slice;
    int across = 2;
    double placeMm = 0;

    bool operator==(const PicturePlace&) const = default;
};

struct Measurement {
    std::string name;
    MeasurementType type = MeasurementType::Ruler;
    PicturePlace on;
    /// Rightward and upward: a line's ends, an angle's vertex between the ends of its arms, a circle's centre and a
    /// point of its rim, or a rectangle's opposite corners.
    std::vector<Pair> pointsMm;
    bool isBackground = false;  ///< Other regions of its picture have their contrast against it.

    bool isRegion() const { return type == MeasurementType::Circle || type == MeasurementType::Rectangle; }
    bool operator==(const Measurement&) const = default;
};

using Measurements = std::vector<Measurement>;

struct Scene {
    Phantom phantom;
    Scanner scanner;
    Exposure exposure;
    Measurements measurements;

    /// The scan alone. The materials stay, since its filters may name them.
    Scene withoutShapes() const { return {{.materials = phantom.materials}, scanner, exposure}; }
    bool operator==(const Scene&) const = default;
};

inline constexpr std::size_t maxShapes = 200'000;
inline constexpr std::size_t maxGroupDepth = 8;
inline constexpr std::size_t maxMeasurements = 1000;
inline constexpr std::size_t maxViews = 100'000;
inline constexpr std::size_t maxFilters = 16;
inline constexpr std::size_t maxSpectrumRows = 10'000;
inline constexpr int maxDetectorSide = 16'384;
inline constexpr std::int64_t maxDetectorCells = std::int64_t{1} << 26;

}  // namespace phantomscope::app
