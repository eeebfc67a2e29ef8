// What the window calls and the command line does not. tests/app/cli/test_exchange_*.py cover the formats.
#include <gmock/gmock.h>

#include "app/base/errors.h"
#include "app/base/text_file.h"
#include "app/io/convert.h"
#include "app/io/geometry_file.h"
#include "app/io/import.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::test {
namespace {

using namespace app;
using testing::HasSubstr;

TEST(Exchange, TellsKindsApart) {
    EXPECT_EQ(kindOfFile("preset:head"), FileKind::Scene);
    EXPECT_EQ(kindOfFile("data/version-1.json"), FileKind::Scene);
    EXPECT_EQ(kindOfFile("data/exchange-rtk/shapes.forbild.txt"), FileKind::Forbild);
    EXPECT_EQ(kindOfFile("data/exchange-other/phantom3d_rotated.txt"), FileKind::Table);
    EXPECT_EQ(kindOfFile("data/exchange-other/tomophantom_rotated.dat"), FileKind::TomoPhantom);
    EXPECT_EQ(kindOfFile("data/exchange-rtk/helix.xml"), FileKind::Geometry);
    EXPECT_EQ(kindOfFile("data/exchange-other/astra_cone_vec.txt"), FileKind::Geometry);
    EXPECT_EQ(kindOfText("0\n90\n"), FileKind::Geometry);
    EXPECT_EQ(kindOfFile("data/exchange-rtk/helix.mha.gz"), FileKind::Unknown);
    EXPECT_EQ(kindOfFile("data/absent"), FileKind::Unknown);
}

TEST(Exchange, ReadsAPastedTable) {
    const ImportedScene pasted = importTable("e = [2 .1 .2 .3 .5 0 0 90 0 0];", {.scaleMm = 100});
    EXPECT_EQ(pasted.rules, (PhantomRules{100, PhantomAxes::Native, Centers::Turned}));
    ASSERT_EQ(pasted.scene.phantom.shapes.size(), 1);
    EXPECT_EQ(pasted.scene.phantom.shapes[0].centerMm, (Triple{0, 50, 0}));
    EXPECT_THROW(importTable("no numbers"), InputError);
}

TEST(Exchange, ListsModelsBeforeOneIsChosen) {
    ScratchFolder folder;
    const std::string path = folder.write("library.dat",
                                          "# Ball\nModel : 01;\nComponents : 1;\nObject : ellipsoid 1 0 0 0 1 1 1 0;\n"
                                          "Model : 08;\nComponents : 1;\nObject : gaussian 1 0 0 0 1 1 1 0;\n");
    EXPECT_THAT(modelsIn(path), testing::ElementsAre(testing::FieldsAre(1, "Ball", ""),
                                                     testing::FieldsAre(8, "", HasSubstr("gaussian"))));
    EXPECT_EQ(importScene(path, {.model = 1}).models.size(), 2);
}

TEST(Exchange, ALoneTomoPhantomModelIsListedWithItsRefusal) {
    ScratchFolder folder;
    const std::string path =
        folder.write("one.dat", "Model : 08;\nComponents : 1;\nObject : gaussian 1 0 0 0 1 1 1 0;\n");
    EXPECT_THAT(modelsIn(path), testing::ElementsAre(testing::FieldsAre(8, "", HasSubstr("gaussian"))));
}

TEST(Exchange, ListsEveryFileThatAPhantomIncludes) {
    ScratchFolder folder;
    const std::string tissues = folder.write("tissues", "#define BONE 2\n");
    const std::string ball = folder.write("ball", "#include \"tissues\"\n{ [Sphere: r=1] rho=BONE }\n");
    const std::string main = folder.write("main", "#include \"ball\"\n#include \"tissues\"\n");
    EXPECT_THAT(importScene(main).files, testing::ElementsAre(main, ball, tissues));
}

TEST(Exchange, ARefusedGeometryLeavesTheScanner) {
    ScratchFolder folder;
    Scanner scanner;
    EXPECT_THROW(applyGeometry(scanner, folder.write("far.txt", "1e9 0 0 -5 0 0 0 1 0 0 0 1")), InputError);
    EXPECT_EQ(scanner, Scanner{});
}

TEST(Exchange, EachTargetHasItsPlaceInTheTable) {
    const Scene scene{.phantom = {.shapes = {Shape{}}}};
    for (const ConvertTarget& target : convertTargets()) {
        EXPECT_EQ(&convertTargets()[static_cast<std::size_t>(target.format)], &target);
        EXPECT_EQ(convertScene(scene, target).rules, target.defaults);
    }
}

/// A cut between two shapes or rows leaves a valid file. Any other must be an InputError, and nothing worse.
TEST(Exchange, ATruncatedPhantomIsRefusedOrIsTheWholeOnesBeginning) {
    ScratchFolder folder;
    for (const char* name : {"data/exchange-rtk/shapes.forbild.txt", "data/exchange-other/tomophantom_rotated.dat"}) {
        const std::string text = readText(name);
        const ImportOptions options{.rules = {.overlap = ForbildOverlap::Last}};
        const std::vector<Shape> whole = importScene(name, options).scene.phantom.shapes;
        std::size_t opened = 0;
        for (std::size_t size = 0; size < text.size(); ++size) {
            try {
                const auto part = importScene(folder.write("cut", text.substr(0, size)), options).scene.phantom.shapes;
                EXPECT_TRUE(std::equal(part.begin(), part.end(), whole.begin())) << name << " cut at " << size;
                ++opened;
            } catch (const InputError& error) {
                EXPECT_THAT(error.what(), HasSubstr("cut\": "));
            }
        }
        EXPECT_LT(opened, 2 * whole.size());
    }
}

}  // namespace
}  // namespace phantomscope::test
