// The scene that users edit. Lengths are millimetres and angles degrees. The initialisers are the file's defaults.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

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

    bool operator==(const Shape&) const = default;
};

using Shapes = std::vector<Shape>;

struct Phantom {
    std::string name = "Phantom";
    Overlap overlap = Overlap::Add;
    Shapes shapes;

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

struct Scanner {
    Beam beam = Beam::Cone;
    double sourceToAxisMm = 1000;
    double axisToDetectorMm = 230;
    Detector detector;
    Trajectory trajectory;
    Pair focalSpotMm{};
    int focalSamples = 3;

    bool operator==(const Scanner&) const = default;
};

struct Exposure {
    double attenuationPerMm = 0.02;
    double photons = 0;
    std::int64_t seed = 1;
    double electronicNoise = 0;
    double gainSpread = 0;
    double deadCells = 0;

    /// Whether the seed has any effect.
    bool isRandom() const { return photons > 0 || gainSpread > 0 || deadCells > 0; }
    bool operator==(const Exposure&) const = default;
};

struct Scene {
    Phantom phantom;
    Scanner scanner;
    Exposure exposure;

    bool operator==(const Scene&) const = default;
};

inline constexpr std::size_t maxShapes = 200'000;
inline constexpr std::size_t maxViews = 100'000;
inline constexpr int maxDetectorSide = 16'384;
inline constexpr std::int64_t maxDetectorCells = std::int64_t{1} << 26;

}  // namespace phantomscope::app
