#include <gmock/gmock.h>

#include <cmath>

#include "app/formats/scene_file.h"
#include "app/queries/blank_view.h"
#include "app/queries/grey_window.h"
#include "app/queries/outline.h"
#include "gpu/reference/reference.h"

namespace phantomscope::app {
namespace {

using testing::HasSubstr;

TEST(Outline, OfABallIsItsTangentCone) {
    const auto pieces = outlineOf(solidOf({.halfAxesMm = {20, 20, 20}}), poseOf({}, {30, 0}));
    ASSERT_EQ(pieces.size(), 1);
    for (const Pair& point : pieces.front()) {
        EXPECT_NEAR(std::hypot(point[0], point[1]), 1230 * 20 / std::sqrt(1000 * 1000 - 20 * 20), 1e-9);
    }
}

TEST(Outline, SeparatesRaysThatHitFromRaysThatMiss) {
    const gpu::Solid solid =
        solidOf({.centerMm = {90, 30, -20}, .halfAxesMm = {40, 8, 15}, .rotationDeg = {20, 50, 70}});
    const gpu::Pose pose = poseOf({}, {110, 5});
    const Polyline outline = outlineOf(solid, pose).at(0);
    const auto valueAt = [&](const Pair& point, const Pair& opposite, double inward) {
        gpu::Pose aimed = pose;
        aimed.detectorCenterMm +=
            std::lerp(point[0], opposite[0], inward) * pose.right + std::lerp(point[1], opposite[1], inward) * pose.up;
        return gpu::reference::cellValue(&solid, 1, aimed, {1, 1, 1, 1, 1}, 0, 0);
    };
    for (std::size_t i = 0; i < outline.size(); i += 7) {
        const Pair& opposite = outline[(i + outline.size() / 2) % outline.size()];
        EXPECT_GT(valueAt(outline[i], opposite, 1e-6), 0);
        EXPECT_EQ(valueAt(outline[i], opposite, -1e-6), 0);
    }
}

TEST(Outline, IsAbsentAroundOrBehindTheSource) {
    EXPECT_TRUE(outlineOf(solidOf({.centerMm = {990, 0, 0}}), poseOf({}, {})).empty());
    EXPECT_TRUE(outlineOf(solidOf({.centerMm = {1200, 0, 0}}), poseOf({}, {})).empty());
}

TEST(BlankView, NamesItsCause) {
    const auto explain = [](std::vector<Shape> shapes) {
        return explainBlankView({.phantom = {.shapes = std::move(shapes)}}, {});
    };
    EXPECT_THAT(explain({}), HasSubstr("no shapes"));
    EXPECT_THAT(explain({{.enabled = false}}), HasSubstr("switched off"));
    EXPECT_THAT(explain({{.density = 0}}), HasSubstr("density of 0"));
    EXPECT_THAT(explain({{.density = 1}, {.density = -1}}), HasSubstr("cancel"));
    EXPECT_THAT(explain({{.centerMm = {0, 0, -400}}}), HasSubstr("above every shape"));
    EXPECT_THAT(explain({{.centerMm = {0, 400, 1}}}), HasSubstr("No shape is in the beam"));
    const Scene helix = loadScene("preset:triple-helix");
    EXPECT_THAT(explainBlankView(helix, positionOfView(helix.scanner.trajectory, 0)),
                HasSubstr("z = -197.3 mm, so the beam passes below"));
}

TEST(GreyWindow, OfAUniformImageStillHasAWidth) {
    EXPECT_EQ(automaticWindow(-2, 5), (GreyWindow{-2, 5}));
    EXPECT_EQ(automaticWindow(0, 0), (GreyWindow{0, 1}));
    EXPECT_EQ(automaticWindow(1, 1), (GreyWindow{0, 1}));
    EXPECT_EQ(automaticWindow(-3, -3), (GreyWindow{-3, 0}));
}

}  // namespace
}  // namespace phantomscope::app
