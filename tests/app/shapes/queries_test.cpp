#include <gmock/gmock.h>

#include <cmath>

#include "app/base/grey_window.h"
#include "app/io/import.h"
#include "app/shapes/blank_view.h"
#include "app/shapes/outline.h"
#include "app/shapes/ray_probe.h"

namespace phantomscope::app {
namespace {

using testing::HasSubstr;

TEST(Outline, OfABallIsItsTangentCone) {
    const auto pieces = outlineOf({.halfAxesMm = {20, 20, 20}}, poseOf({}, {30, 0}), detectorOf({}));
    ASSERT_EQ(pieces.size(), 1);
    for (const Pair& point : pieces.front()) {
        EXPECT_NEAR(std::hypot(point[0], point[1]), 1230 * 20 / std::sqrt(1000 * 1000 - 20 * 20), 1e-9);
    }
}

TEST(Outline, SeparatesRaysThatHitFromRaysThatMiss) {
    for (int mix = 0; mix < 16; ++mix) {
        Shape shape{"", static_cast<ShapeType>(mix % 4), true, 1, {30, 20, -20}, {40, 8, 15}, {20, 50, 70}, 0.2};
        if (mix > 4) shape.clipPlanes = {{1, 1, 0, 4}};
        const Scanner scanner{.beam = static_cast<Beam>(mix / 4 % 2),
                              .detector = {.curveRadiusMm = mix < 8 ? 0.0 : 900}};
        const gpu::Pose pose = poseOf(scanner, {110, 5});
        const auto pieces = outlineOf(shape, pose, detectorOf(scanner));
        ASSERT_EQ(pieces.size(), 1) << mix;
        const gpu::Model model = modelOf(shape);
        const RayProbe probe(model, 0, pose, detectorOf(scanner));
        Pair middle{};
        for (const Pair& point : pieces[0]) {
            for (int axis = 0; axis < 2; ++axis) middle[axis] += point[axis] / static_cast<double>(pieces[0].size());
        }
        for (const Pair& point : pieces[0]) {
            for (const double inward : {1e-4, -1e-4}) {
                EXPECT_EQ(
                    probe.shades({std::lerp(point[0], middle[0], inward), std::lerp(point[1], middle[1], inward)}),
                    inward > 0)
                    << mix;
            }
        }
    }
}

TEST(Outline, IsAbsentAroundOrBehindTheSource) {
    for (const ShapeType type : {ShapeType::Ellipsoid, ShapeType::Box}) {
        EXPECT_TRUE(outlineOf({.type = type, .centerMm = {990, 0, 0}}, poseOf({}, {}), detectorOf({})).empty());
        EXPECT_TRUE(outlineOf({.type = type, .centerMm = {1200, 0, 0}}, poseOf({}, {}), detectorOf({})).empty());
    }
}

TEST(BlankView, NamesItsCause) {
    const auto explain = [](std::vector<Shape> shapes) {
        return explainBlankView({.phantom = {.shapes = std::move(shapes)}}, {}, poseOf({}, {}));
    };
    EXPECT_THAT(explain({}), HasSubstr("no shapes"));
    EXPECT_THAT(explain({{.enabled = false}}), HasSubstr("switched off"));
    EXPECT_THAT(explain({{.density = 0}}), HasSubstr("density of 0"));
    EXPECT_THAT(explain({{.density = 1}, {.density = -1}}), HasSubstr("cancel"));
    EXPECT_THAT(explain({{.centerMm = {0, 0, -400}}}), HasSubstr("above every shape"));
    EXPECT_THAT(explain({{.centerMm = {0, 400, 1}}}), HasSubstr("No shape is in the beam"));
    const Scene helix = loadScene("preset:triple-helix");
    const ScanPosition start = positionOfView(helix.scanner.trajectory, 0);
    EXPECT_THAT(explainBlankView(helix, start, poseOf(helix.scanner, start)),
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
