// What the window needs of a comparison. tests/app/cli/test_compare.py judges the diagnosis itself.
#include "app/compare/compare.h"

#include <gmock/gmock.h>

#include <cmath>

#include "app/compare/example.h"
#include "app/io/images/open_stack.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::app {
namespace {

using testing::ElementsAre;
using testing::Field;

class CompareTest : public testing::Test {
protected:
    CompareTest() {
        scene.phantom.shapes = {{.centerMm = {30, 10, 20}, .halfAxesMm = {40, 25, 30}, .rotationDeg = {20, 0, 30}},
                                {.density = 2, .centerMm = {-25, 35, -30}, .halfAxesMm = {20, 28, 24}}};
        scene.scanner.detector = {.columns = 24, .rows = 20, .cellMm = {9, 9}, .subsamples = 1};
        scene.scanner.trajectory.views = 90;
        views = selectViews(scene.scanner.trajectory, "0:90:35");
    }

    double largestDifference(ViewSource& source, const Comparison& comparison, Showing showing) {
        const ImagePair pair = pairOf(scene, views, source, 1, comparison, showing, *projector);
        EXPECT_EQ(pair.theirs.columns, 24);
        EXPECT_EQ(pair.theirs.cells.size(), pair.ours.cells.size());
        double largest = 0;
        for (std::size_t cell = 0; cell < pair.ours.cells.size(); ++cell) {
            const double difference = std::abs(pair.theirs.cells[cell] - pair.ours.cells[cell]);
            if (!(difference <= largest)) largest = difference;
        }
        return largest;
    }

    Scene scene;
    ViewSelection views;
    std::unique_ptr<gpu::Projector> projector = gpu::makeCpuProjector(gpu::Precision::Single, 1);
};

TEST_F(CompareTest, UndoingTheExampleLeavesItFlat) {
    const auto source = exampleStack(scene, views);
    std::vector<std::size_t> progress;
    const Comparison result =
        compare(scene, views, *source, {}, *projector,
                {[&](std::size_t done, std::size_t total) { progress.push_back(6 * done / total); }});
    ASSERT_THAT(result.causes,
                ElementsAre(Field(&Cause::id, CauseId::FlipRows), Field(&Cause::id, CauseId::StartAngle)));
    EXPECT_NEAR(result.causes[1].value.at(0), 30, 0.01);
    EXPECT_THAT(progress, ElementsAre(0, 1, 2, 3, 4, 5, 6));
    ASSERT_EQ(result.views.size(), 3U);
    EXPECT_GT(result.views[1].found.max, 0.5 * result.peak);
    EXPECT_LT(result.views[1].left.max, result.bound);
    EXPECT_NEAR(largestDifference(*source, result, Showing::AsFound), result.views[1].found.max, 1e-4);
    EXPECT_NEAR(largestDifference(*source, result, Showing::Undone), result.views[1].left.max, 1e-4);
}

TEST_F(CompareTest, UndoesValuesAndLayout) {
    Comparison known{.causes = {{CauseId::Transposed}}};
    known.mistakes = Mistakes().with(CauseId::Transmission).with(CauseId::Transposed).with(CauseId::FlipColumns);
    known.mistakes[Parameter::AddedValue] = -std::log(1000);
    const auto source = exampleStack(scene, views, known.mistakes);
    EXPECT_EQ(source->shape().columns, 20);
    EXPECT_GT(largestDifference(*source, known, Showing::AsFound), 900);
    EXPECT_LT(largestDifference(*source, known, Showing::Undone), 1e-3);
}

TEST_F(CompareTest, StopsInTheSearch) {
    const auto source = exampleStack(scene, views);
    std::size_t done = 0;
    int asked = 0;
    const JobControl control{[&](std::size_t now, std::size_t /*total*/) { done = now; },
                             [&] { return ++asked > 300; }};
    EXPECT_THROW(compare(scene, views, *source, {}, *projector, control), gpu::Cancelled);
    EXPECT_EQ(done, views.size() - 1);
    EXPECT_LT(asked, 310);
}

TEST(Example, StopsWhenTold) {
    const Scene scene{.phantom = {.shapes = {{}}}};
    const auto source = exampleStack(scene, selectViews(scene.scanner.trajectory, "0"), exampleMistakes(), Backend::Cpu,
                                     [] { return true; });
    EXPECT_THROW(source->read(0), gpu::Cancelled);
}

TEST(StackFiles, AreListedEvenWhileTheyCannotBeRead) {
    const test::ScratchFolder folder;
    folder.write("a.mhd", "NDims = 3\nElementDataFile = cells.raw\n");
    folder.write("b.mhd", "NDi");
    for (const char* name : {"v10.proj", "v02.proj", "v100.proj", "v3.proj", "vxx.proj"}) folder.write(name, "0");
    EXPECT_THAT(filesOfStack(folder / "a.mhd"), ElementsAre(folder / "a.mhd", folder / "cells.raw"));
    EXPECT_THAT(filesOfStack(folder / "b.mhd"), ElementsAre(folder / "b.mhd"));
    EXPECT_THAT(filesOfStack(folder / "v##.proj"),
                ElementsAre(folder / "v02.proj", folder / "v10.proj", folder / "v100.proj"));
    EXPECT_TRUE(isHeaderless("v##.proj"));
    EXPECT_FALSE(isHeaderless("a.mhd"));
}

}  // namespace
}  // namespace phantomscope::app
