#include <gmock/gmock.h>

#include "app/base/errors.h"
#include "app/io/import.h"
#include "app/io/scene/scene_file.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"
#include "app/shapes/patterns.h"
#include "app/shapes/pick.h"
#include "app/shapes/random_fill.h"
#include "app/shapes/scan_notes.h"
#include "tests/support/heavy_scenes.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::app {
namespace {

gpu::Vec3 pointNear(const Shape& shape, test::Random& random, double reachMm) {
    return vectorOf(shape.centerMm) +
           reachMm * gpu::Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
}

TEST(Patterns, RowsAndRingsPlaceCopies) {
    const Shape pin{.centerMm = {10, 0, 3}};
    EXPECT_EQ(row({pin}, 3, {0, 2, 0}).back(), (Shape{.centerMm = {10, 4, 3}}));
    EXPECT_EQ(ring({pin}, 4).at(1), (Shape{.centerMm = {0, 10, 3}}));
    EXPECT_EQ(ring({pin}, 4, 1, true).at(1), (Shape{.centerMm = {3, 0, -10}, .rotationDeg = {0, 90, 0}}));
}

TEST(Patterns, NewNamesAreFree) {
    Namer namer({{.name = "Pin"}, {.name = "Pin 3"}, {.name = "Rod 7"}}, {2});
    EXPECT_EQ(namer.unique("Pin"), "Pin 2");
    EXPECT_EQ(namer.unique("Pin 3"), "Pin 4");
    EXPECT_EQ(namer.numbered("Rod 7"), "Rod 1");
    EXPECT_EQ(namer.unique("42"), "42");
}

TEST(Patterns, ARandomFillIsSeededInsideAndFreeOfOverlaps) {
    test::Random random(3);
    for (const ShapeType type : {ShapeType::Ellipsoid, ShapeType::Box, ShapeType::Cylinder, ShapeType::Cone}) {
        const Shape container{"", type, true, 1, {5, -8, 2}, {40, 30, 25}, {20, 30, 40}, 0.3, {{1, 1, 0, 20}}};
        const Shapes others{
            {.halfAxesMm = {90, 90, 90}}, container, {.type = ShapeType::Box, .halfAxesMm = {30, 3, 3}}};
        const Shapes spheres = randomFill({}, container, others, {200, 1, 3, 5});
        ASSERT_EQ(spheres.size(), 200);
        EXPECT_EQ(spheres, randomFill({}, container, others, {200, 1, 3, 5}));
        EXPECT_NE(spheres, randomFill({}, container, others, {200, 1, 3, 6}));
        for (auto a = spheres.begin(); a != spheres.end(); ++a) {
            for (int probe = 0; probe < 100; ++probe) {
                const gpu::Vec3 rim =
                    vectorOf(a->centerMm) + a->halfAxesMm[0] * glm::normalize(pointNear({}, random, 1));
                ASSERT_TRUE(holds(container, rim) && !holds(others[2], rim)) << static_cast<int>(type);
            }
            for (auto b = spheres.begin(); b != a; ++b) {
                ASSERT_GE(glm::distance(vectorOf(a->centerMm), vectorOf(b->centerMm)) + 1e-12,
                          a->halfAxesMm[0] + b->halfAxesMm[0]);
            }
        }
    }
    EXPECT_THROW(randomFill({}, {.halfAxesMm = {5, 5, 5}}, {}, {400, 2, 2}), InputError);
    EXPECT_THROW(randomFill({}, {.halfAxesMm = {5, 5, 5}}, {}, {1, 6, 6}), InputError);
}

TEST(Transforms, AnglesGiveTheirMatrixBackEvenAtThePoles) {
    for (const Triple angles : {Triple{10, 20, 30}, {170, -89, -100}, {25, 90, 40}, {25, -90, 40}, {0, 0, 180}}) {
        const gpu::Mat3 difference = rotationOf(anglesOf(rotationOf(angles))) - rotationOf(angles);
        for (int column = 0; column < 3; ++column) EXPECT_LT(glm::length(difference[column]), 1e-10);
    }
    EXPECT_EQ(anglesOf(turnAbout({0, 0, 1}, 35)), (Triple{0, 0, 35}));
}

TEST(Transforms, EachTakesTheShapesPointsWhereItShould) {
    test::Random random(8);
    const gpu::Mat3 rotation = turnAbout(glm::normalize(gpu::Vec3(1, 2, 3)), 50);
    const gpu::Vec3 pivot(4, -7, 9);
    const Shapes shapes = test::mixedShapes().phantom.shapes;
    int inside = 0;
    for (const Shape& shape : std::span(shapes).subspan(1, 40)) {
        const auto check = [&](const auto& change, const auto& image) {
            Shape changed = shape;
            change(changed);
            for (int probe = 0; probe < 200; ++probe) {
                const gpu::Vec3 point = pointNear(shape, random, 20);
                inside += holds(shape, point) ? 1 : 0;
                ASSERT_EQ(holds(changed, image(point)), holds(shape, point));
            }
        };
        check([&](Shape& s) { turn(s, rotation, pivot); },
              [&](const gpu::Vec3& p) { return pivot + rotation * (p - pivot); });
        check([&](Shape& s) { scale(s, 1.7, pivot); }, [&](const gpu::Vec3& p) { return pivot + 1.7 * (p - pivot); });
        const gpu::Vec3 own = rotationOf(shape.rotationDeg)[1];
        check([&](Shape& s) { stretch(s, 1, 3 * s.halfAxesMm[1]); },
              [&](const gpu::Vec3& p) { return p + 2 * glm::dot(p - vectorOf(shape.centerMm), own) * own; });
        for (int axis = 0; axis < 3; ++axis) {
            check([&](Shape& s) { mirror(s, axis); },
                  [&](const gpu::Vec3& p) { return p - 2 * p[axis] * gpu::Mat3(1)[axis]; });
        }
    }
    EXPECT_GT(inside, 3000);
}

TEST(GeneratedPresets, SaveAsPlainShapesAndNeedNoNotes) {
    const test::ScratchFolder folder;
    for (const auto& [name, count] :
         {std::pair("contrast-detail", 31), std::pair("resolution", 33), std::pair("foam", 2001)}) {
        const Scene scene = loadScene(std::string("preset:") + name);
        EXPECT_EQ(scene.phantom.shapes.size(), count);
        saveScene(scene, folder / "saved.json");
        EXPECT_EQ(loadScene(folder / "saved.json"), scene);
        EXPECT_THAT(notesOn(scene, selectViews(scene.scanner.trajectory, "::45")), testing::IsEmpty()) << name;
    }
}

}  // namespace
}  // namespace phantomscope::app
