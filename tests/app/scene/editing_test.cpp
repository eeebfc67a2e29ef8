// What the window's editing rests on: edits, picking, slices and the clipboard's text.
#include <gmock/gmock.h>

#include "app/base/errors.h"
#include "app/io/import.h"
#include "app/io/scene/clipboard.h"
#include "app/scene/scan_geometry.h"
#include "app/shapes/pick.h"
#include "app/shapes/slice.h"
#include "tests/support/heavy_scenes.h"

namespace phantomscope::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Shapes named(std::string_view letters) {
    Shapes shapes;
    for (const char letter : letters) shapes.push_back({.name = {letter}});
    return shapes;
}

TEST(ShapeEdits, ApplyingTwiceUndoes) {
    const std::vector<std::pair<ShapeEdit, std::string>> cases{{{{0, 2, 4}}, "bd"},
                                                               {ShapeEdit::inserting(5, named("xy")), "abcdexy"},
                                                               {ShapeEdit::replacing({1, 3}, named("xy")), "axcye"},
                                                               {ShapeEdit::inserting(1, named("ad"), {0, 3}), "badce"},
                                                               {{{4}, {0, 5}, named("xy")}, "xabcdy"}};
    for (auto [edit, expected] : cases) {
        Shapes shapes = named("abcde");
        edit.applyTo(shapes);
        EXPECT_EQ(shapes, named(expected)) << expected;
        edit.applyTo(shapes);
        EXPECT_EQ(shapes, named("abcde")) << expected;
    }
}

TEST(ShapeEdits, LimitsAreChecked) {
    EXPECT_THAT([] { ShapeEdit::inserting(0, {{}}).check(Shapes(maxShapes)); },
                ThrowsMessage<InputError>(HasSubstr("200000")));
    EXPECT_THROW(ShapeEdit::inserting(0, {{.centerMm = {0, 2e7, 0}}}).check({}), InputError);
    EXPECT_THROW(ShapeEdit::inserting(0, {{.halfAxesMm = {1, 0, 1}}}).check({}), InputError);
}

TEST(ShapeText, TakesAScenesShapesAListOrOneLine) {
    const Scene scene = test::mixedShapes();
    EXPECT_EQ(shapesFromText(shapesToText(scene, {3, 7})).shapes, shapesAt(scene.phantom.shapes, {3, 7}));
    const std::string line = R"({"density": 2, "half_axes_mm": [1, 2, 3]})";
    EXPECT_EQ(shapesFromText("  " + line + ",\r\n").shapes.at(0).halfAxesMm, (Triple{1, 2, 3}));
    EXPECT_EQ(shapesFromText("[" + line + "," + line + "]").shapes.size(), 2);
    EXPECT_THAT([] { shapesFromText(R"({"densty": 2})"); }, ThrowsMessage<InputError>(HasSubstr("densty")));
    for (const char* text : {"", "[]", "7", "hello"}) EXPECT_THROW(shapesFromText(text), InputError) << text;
}

TEST(Picking, ARayMeetsInsertsBeforeTheirBodyAndNearBeforeFar) {
    const Shapes shapes{{},
                        {.centerMm = {-20, 0, 0}, .halfAxesMm = {5, 5, 5}},
                        {.centerMm = {20, 0, 0}, .halfAxesMm = {5, 5, 5}},
                        {.enabled = false},
                        {.centerMm = {70, 0.5, 0}, .halfAxesMm = {0.01, 0.01, 0.01}},
                        {.clipPlanes = {{0, 0, 1, -1}}}};
    EXPECT_THAT(shapesAlong(shapes, {{100, 0, 0}, {-1, 0, 0}}, 0.1), ElementsAre(2, 1, 0));
    EXPECT_THAT(shapesAlong(shapes, {{100, 0, 0}, {-1, 0, 0}}, 1), ElementsAre(4, 2, 1, 0));
    EXPECT_THAT(shapesAlong(shapes, {{0, 0, 0}, {-1, 0, 0}}, 1), ElementsAre(1, 0));
    EXPECT_THAT(shapesAround(shapes, {20, 0, -2}, 1), ElementsAre(2, 5, 0));
}

TEST(Picking, DensitiesThatCancelLeaveZero) {
    const Phantom head = loadScene("preset:head").phantom;
    EXPECT_EQ(densityAt(head, vectorOf(head.shapes[2].centerMm)), 0);
    EXPECT_EQ(std::ranges::min(sliceOf(modelOf(head), {{}, -100, 100, 2, 100, 100})), 0);
}

TEST(Picking, AShadowLiesOnItsOwnRayInEveryScanner) {
    test::Random random(4);
    for (int kind = 0; kind < 4; ++kind) {
        Scanner scanner{kind % 2 == 0 ? Beam::Cone : Beam::Parallel};
        scanner.detector = {.offsetMm = {12, -7}, .rotationDeg = {5, -8, 20}, .curveRadiusMm = kind < 2 ? 0.0 : 400.0};
        const gpu::Pose pose = poseOf(scanner, {37, 11});
        const Pair point{random.uniform(-120, 120), random.uniform(-90, 90)};
        const gpu::Vec3 onRay = rayThrough(pose, detectorOf(scanner), point).meet({}, {1, 1, 0}).value();
        const Pair shadow = shadowOf(pose, detectorOf(scanner), onRay).value();
        EXPECT_NEAR(std::hypot(shadow[0] - point[0], shadow[1] - point[1]), 0, 1e-9) << kind;
    }
    EXPECT_FALSE(shadowOf(poseOf({}, {}), detectorOf({}), {2000, 0, 0}));
}

TEST(Slices, EveryPixelIsTheDensityAtItsCentre) {
    Phantom phantom = test::mixedShapes().phantom;
    phantom.shapes.resize(60);
    for (const Overlap overlap : {Overlap::Add, Overlap::Replace}) {
        phantom.overlap = overlap;
        const gpu::Model model = modelOf(phantom);
        for (int normal = 0; normal < 3; ++normal) {
            const SliceGrid grid{{normal, 7.3}, -95.1, 70.2, 2.3, 80, 60};
            const std::vector<float> pixels = sliceOf(model, grid);
            for (int row = 0; row < grid.rows; ++row) {
                for (int column = 0; column < grid.columns; ++column) {
                    const double acrossMm = -95.1 + 2.3 * (column + 0.5);
                    const double upMm = 70.2 - 2.3 * (row + 0.5);
                    const std::array<gpu::Vec3, 3> points{
                        {{7.3, acrossMm, upMm}, {acrossMm, 7.3, upMm}, {acrossMm, upMm, 7.3}}};
                    ASSERT_EQ(pixels[row * 80 + column], static_cast<float>(densityAt(model, points[normal])));
                }
            }
        }
    }
    EXPECT_THROW(sliceOf({}, {{}, 0, 0, 1, 9, 9}, [] { return true; }), gpu::Cancelled);
}

TEST(Slices, ABallsOutlineIsItsCircle) {
    const std::vector<Polyline> pieces = outlineOf({.centerMm = {10, 20, 30}}, {1, 50});
    ASSERT_EQ(pieces.size(), 1);
    for (const Pair& point : pieces[0]) EXPECT_NEAR(std::hypot(point[0] - 10, point[1] - 30), 40, 1e-3);
    EXPECT_THAT(outlineOf({}, {2, 51}), testing::IsEmpty());
}

}  // namespace
}  // namespace phantomscope::app
