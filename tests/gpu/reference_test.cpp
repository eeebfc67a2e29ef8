// The reference judges everything else, so it answers here to closed forms.
#include "gpu/reference/reference.h"

#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

double centralRay(const app::Shape& shape) {
    const gpu::Solid solid = app::solidOf(shape);
    return gpu::reference::cellValue(&solid, 1, app::poseOf({}, {}), {1, 1, 1, 1, 1}, 0, 0);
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

TEST(Reference, ADistantViewSumsToTheVolume) {
    const app::Scanner scanner{.sourceToAxisMm = 1e7, .axisToDetectorMm = 0};
    const gpu::Solid solid = app::solidOf({.halfAxesMm = {10, 20, 30}, .rotationDeg = {20, 30, 40}});
    const auto cells = project(*gpu::makeCpuProjector(gpu::Precision::Double),
                               {{solid}, app::poseOf(scanner, {70, 0}), {64, 64, 1, 1, 6}});
    EXPECT_NEAR(std::accumulate(cells.begin(), cells.end(), 0.0) / (4 * std::numbers::pi / 3 * 6000), 1, 1e-4);
}

}  // namespace
}  // namespace phantomscope::test
