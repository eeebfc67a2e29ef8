// The reference judges everything else, so it answers here to closed forms.
#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

double centralRay(const app::Shape& shape) {
    return viewOf({.phantom = {.shapes = {shape}}, .scanner = {.detector = {1, 1, {1, 1}, 1}}}, {}).referenceAt(0, 0);
}

TEST(Reference, GivesClosedFormChords) {
    EXPECT_NEAR(centralRay({.density = 2}), 200, 1e-10);
    EXPECT_NEAR(centralRay({.centerMm = {0, 30, 0}}), 80, 1e-10);
    EXPECT_NEAR(centralRay({.halfAxesMm = {10, 20, 30}, .rotationDeg = {0, 0, 90}}), 40, 1e-10);
    EXPECT_NEAR(centralRay({.halfAxesMm = {10, 20, 30}, .rotationDeg = {0, 90, 0}}), 60, 1e-10);
    EXPECT_NEAR(centralRay({.centerMm = {0, 6e-4, 0}, .halfAxesMm = {1e-3, 1e-3, 1e-3}}), 1.6e-3, 1e-12);
    EXPECT_EQ(centralRay({.centerMm = {0, 50.001, 0}}), 0);
}

TEST(Reference, RaysStartAtTheSourceAndNeverEnd) {
    EXPECT_NEAR(centralRay({.centerMm = {1020, 0, 0}}), 30, 1e-10);
    EXPECT_EQ(centralRay({.centerMm = {1060, 0, 0}}), 0);
    EXPECT_NEAR(centralRay({.centerMm = {-5000, 0, 0}}), 100, 1e-9);
}

TEST(Reference, GivesClosedFormChordsOfTheOtherKinds) {
    using enum gpu::SolidKind;
    EXPECT_NEAR(centralRay({.type = Box, .rotationDeg = {0, 0, 45}}), 100 * std::numbers::sqrt2, 1e-10);
    EXPECT_NEAR(centralRay({.type = Cylinder, .centerMm = {0, 30, 49}}), 80, 1e-10);
    EXPECT_NEAR(centralRay({.type = Cylinder, .halfAxesMm = {5, 5, 70}, .rotationDeg = {0, 90, 0}}), 140, 1e-10);
    EXPECT_NEAR(centralRay({.type = Cone, .centerMm = {0, 0, 25}}), 75, 1e-10);
    EXPECT_NEAR(centralRay({.type = Cone, .centerMm = {0, 0, -25}, .topScale = 0.6}), 70, 1e-10);
    EXPECT_NEAR(centralRay({.type = Cone, .centerMm = {0, 10, 0}, .rotationDeg = {0, 90, 0}}), 80, 1e-10);
    EXPECT_NEAR(centralRay({.rotationDeg = {0, 0, 90}, .clipPlanes = {{0, 7, 0, 10}}}), 60, 1e-10);
}

TEST(Reference, UnderReplaceTheLastShapeWins) {
    const app::Shape inner{.density = 5, .centerMm = {45, 0, 0}, .halfAxesMm = {10, 10, 10}};
    app::Scene scene{{"", app::Overlap::Replace, {{}, inner}}, {.detector = {1, 1, {1, 1}, 1}}};
    EXPECT_NEAR(viewOf(scene, {}).referenceAt(0, 0), 85 + 5 * 20, 1e-10);
    scene.phantom.shapes = {inner, {}};
    EXPECT_NEAR(viewOf(scene, {}).referenceAt(0, 0), 100 + 5 * 5, 1e-10);
}

TEST(Reference, AParallelViewSumsToTheVolume) {
    using enum gpu::SolidKind;
    constexpr double pi = std::numbers::pi;
    for (const auto& [type, unitVolume] :
         {std::pair(Ellipsoid, 4 * pi / 3), std::pair(Box, 8.0), std::pair(Cylinder, 2 * pi),
          std::pair(Cone, 2 * pi / 3 * (1 + 0.5 + 0.25))}) {
        app::Scene scene{.phantom = {.shapes = {{"", type, true, 1, {}, {10, 20, 30}, {20, 30, 40}, 0.5}}},
                         .scanner = {.beam = app::Beam::Parallel, .detector = {80, 80, {1, 1}, 6}}};
        for (const double share : {1.0, 0.5}) {
            const auto cells = project(*gpu::makeCpuProjector(gpu::Precision::Double), viewOf(scene, {70, 0}));
            EXPECT_NEAR(std::accumulate(cells.begin(), cells.end(), 0.0) / (unitVolume * 6000), share, 1e-4);
            scene.phantom.shapes[0].clipPlanes = {{1, 2, 0, 0}};  // Through the axis, so it leaves half.
        }
    }
}

}  // namespace
}  // namespace phantomscope::test
