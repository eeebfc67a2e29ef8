// Each condition of the shortcuts, found by bisection and checked on both of its sides.
#include "gpu/math/shadow.h"

#include <functional>

#include "app/io/import.h"
#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

gpu::Shadow shadowIn(const View& view) {
    return gpu::shadowOf(view.solids.front(), gpu::frameOf(view.pose, view.detector), view.detector);
}

bool takesShortcut(const View& view) {
    return shadowIn(view).method == gpu::Method::Shortcut;
}

View viewOfShape(const app::Shape& shape, const gpu::Detector& detector, double sourceToAxisMm = 1000) {
    return {{app::solidOf(shape)}, app::poseOf({.sourceToAxisMm = sourceToAxisMm}, {}), detector};
}

class Threshold : public ProjectorTest {
protected:
    double expectAccurateAtGate(const std::function<View(double)>& arrange, double inside, double outside,
                                bool (*holds)(const View&) = takesShortcut) {
        return expectAccurateAtEdge(arrange, inside, outside, holds);
    }
};

TEST_P(Threshold, ShapeAheadOfTheSource) {
    const auto arrange = [](double distanceMm) { return viewOfShape({}, {121, 101, 8, 8, 1}, distanceMm); };
    EXPECT_NEAR(expectAccurateAtGate(arrange, 100, 40), 50 * gpu::thresholds::minDepthRatio, 1e-6);
}

TEST_P(Threshold, ShadowWideEnough) {
    const auto arrange = [](double widthMm) {
        return viewOfShape({.halfAxesMm = {widthMm, 40, widthMm}, .rotationDeg = {33, 0, 0}},
                           {91, 71, 0.254, 0.254, 7});
    };
    EXPECT_NEAR(expectAccurateAtGate(arrange, 1, 0.001) * 1.23 / 0.254, 1 / gpu::thresholds::maxSteepness, 1e-3);
}

TEST_P(Threshold, WeightSmoothAcrossCoarseCells) {
    const auto arrange = [](double cellMm) { return viewOfShape({}, {61, 61, cellMm, cellMm, 8}, 300); };
    expectAccurateAtGate(arrange, 0.1, 30);
}

TEST_P(Threshold, WeightSmoothAcrossAnEdgeOnDisc) {
    const auto arrange = [](double tiltDeg) {
        return viewOfShape({.halfAxesMm = {150, 8, 0.3}, .rotationDeg = {0, tiltDeg, 0}}, {81, 301, 0.254, 0.254, 5});
    };
    expectAccurateAtGate(arrange, 40, 0.5);
}

TEST_P(Threshold, ShadowLargeEnoughForAnInterior) {
    const auto arrange = [](double radiusMm) {
        return viewOfShape({.halfAxesMm = {radiusMm, radiusMm, radiusMm}}, {21, 21, 0.254, 0.254, 10});
    };
    expectAccurateAtGate(arrange, 3, 0.1, [](const View& view) { return shadowIn(view).innerQ < 1; });
}

/// A run of interior cells takes the weight's slopes from its middle. They change fastest at the edge of smoothness.
TEST_P(Threshold, WeightSmoothDownARunOfATallShadow) {
    const auto arrange = [](double cellMm) {
        return viewOfShape({.halfAxesMm = {60, 6, 30}, .rotationDeg = {25, 30, 0}}, {31, 97, cellMm, cellMm, 8}, 200);
    };
    expectAccurateAtGate(arrange, 0.05, 20);
}

/// The coarse part of the map is exact on a grid that doubles with the size of its terms, as a needle's grow.
TEST_P(Threshold, CoarseMapOnEachGrid) {
    for (double halfMm = 0.5; halfMm < 40; halfMm *= 1.7) {
        const View view =
            viewOfShape({.halfAxesMm = {0.1, halfMm, 0.1}, .rotationDeg = {45, 0, 0}}, {71, 67, 0.254, 0.254, 1});
        EXPECT_TRUE(takesShortcut(view));
        EXPECT_TRUE(isAccurate(view)) << halfMm;
    }
}

TEST_P(Threshold, SourceOffTheDetectorsPlane) {
    const auto arrange = [](double turnDeg) {
        View view = viewOfShape({.halfAxesMm = {1, 1, 1}}, {61, 31, 10, 0.1, 1});
        view.pose.right = app::rotationOf({0, 0, turnDeg}) * view.pose.right;
        return view;
    };
    expectAccurateAtGate(arrange, 45, 90,
                         [](const View& view) { return !gpu::frameOf(view.pose, view.detector).grazing; });
}

INSTANTIATE_FOR_PROJECTORS(Threshold);

TEST(Shadow, TheHeadTakesTheShortcutsAtEveryAngle) {
    const app::Scene scene = app::loadScene("preset:head");
    for (int angle = 0; angle < 360; angle += 5) {
        for (const gpu::Solid& solid : app::modelOf(scene.phantom).solids) {
            const gpu::Pose pose = app::poseOf(scene.scanner, {static_cast<double>(angle), 0});
            EXPECT_TRUE(takesShortcut({{solid}, pose, app::detectorOf(scene.scanner)})) << angle;
        }
    }
}

TEST(Shadow, ShapesThatMissTheBeamCostNothing) {
    for (const app::Triple& center : {app::Triple{1100, 0, 0}, {1000, 300, 0}, {1000, 0, -300}, {0, 0, 300}}) {
        EXPECT_TRUE(shadowIn(viewOfShape({.centerMm = center}, app::detectorOf({}))).box.empty());
    }
}

}  // namespace
}  // namespace phantomscope::test
