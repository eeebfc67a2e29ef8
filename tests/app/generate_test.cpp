#include <gmock/gmock.h>

#include "app/errors.h"
#include "app/formats/scene_file.h"
#include "app/generate/patterns.h"
#include "app/queries/notes.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::app {
namespace {

TEST(Patterns, RowsAndRingsPlaceNumberedCopies) {
    const Shape pin{.name = "Pin", .centerMm = {10, 0, 3}};
    EXPECT_EQ(row(pin, 3, {0, 2, 0}).back(), (Shape{.name = "Pin 3", .centerMm = {10, 4, 3}}));
    EXPECT_EQ(ring(pin, 4).at(1), (Shape{.name = "Pin 2", .centerMm = {0, 10, 3}}));
}

TEST(Patterns, ARandomFillIsSeededInsideAndFreeOfOverlaps) {
    const Shapes spheres = randomFill({}, {400, 30, 20, 1, 4, 5});
    ASSERT_EQ(spheres.size(), 400);
    EXPECT_EQ(spheres, randomFill({}, {400, 30, 20, 1, 4, 5}));
    EXPECT_NE(spheres, randomFill({}, {400, 30, 20, 1, 4, 6}));
    for (auto a = spheres.begin(); a != spheres.end(); ++a) {
        const auto& [x, y, z] = a->centerMm;
        ASSERT_LE(std::max(std::hypot(x, y) - 30, std::abs(z) - 20) + a->halfAxesMm[0], 1e-12);
        for (auto b = spheres.begin(); b != a; ++b) {
            ASSERT_GE(std::hypot(x - b->centerMm[0], y - b->centerMm[1], z - b->centerMm[2]),
                      a->halfAxesMm[0] + b->halfAxesMm[0]);
        }
    }
    EXPECT_THROW(randomFill({}, {400, 5, 5, 2, 2}), InputError);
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
