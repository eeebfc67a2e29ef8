// The scene that users edit. Lengths are millimetres and angles degrees. The initialisers are the file's defaults.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace phantomscope::app {

using Pair = std::array<double, 2>;
using Triple = std::array<double, 3>;

// fields.cpp spells these, in the same order, and says which ones this version can project.
enum class ShapeType : std::uint8_t { Ellipsoid, Box, Cylinder, Cone };
enum class Overlap : std::uint8_t { Add, Replace };
enum class Beam : std::uint8_t { Cone, Parallel };

struct Shape {
    std::string name;
    ShapeType type = ShapeType::Ellipsoid;
    bool enabled = true;
    double density = 1;
    Triple centerMm{};
    Triple halfAxesMm{50, 50, 50};
    Triple rotationDeg{};

    bool operator==(const Shape&) const = default;
};

struct Phantom {
    std::string name = "Phantom";
    Overlap overlap = Overlap::Add;
    std::vector<Shape> shapes;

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

    bool operator==(const Trajectory&) const = default;
};

struct Scanner {
    Beam beam = Beam::Cone;
    double sourceToAxisMm = 1000;
    double axisToDetectorMm = 230;
    Detector detector;
    Trajectory trajectory;

    bool operator==(const Scanner&) const = default;
};

struct Exposure {
    double attenuationPerMm = 0.02;
    double photons = 0;
    std::int64_t seed = 1;

    bool operator==(const Exposure&) const = default;
};

struct Scene {
    Phantom phantom;
    Scanner scanner;
    Exposure exposure;

    bool operator==(const Scene&) const = default;
};

inline constexpr std::size_t maxShapes = 200'000;
inline constexpr std::int64_t maxDetectorCells = std::int64_t{1} << 26;

}  // namespace phantomscope::app
