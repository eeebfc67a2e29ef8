// The launches cover all of the work once, and each keeps to its limits. No card is needed.
#include "gpu/device/launch_plan.h"

#include <gmock/gmock.h>

namespace phantomscope::test {
namespace {

using namespace gpu::device;

constexpr gpu::Detector largest{8192, 8192, 1, 1, gpu::maxSubsamples};
constexpr gpu::Detector usual{960, 768, 1, 1, 3};

std::uint64_t sizeOf(const Launch& launch) {
    return static_cast<std::uint64_t>(launch.views.size()) * launch.tileRows.size() * launch.tileColumns.size() *
           launch.words.size() * launch.subRays.size();
}

std::vector<Launch> tracingOf(std::vector<ViewLoad> loads, const gpu::Detector& detector, int deepest,
                              bool hasLayers = false) {
    for (ViewLoad& load : loads) load.deepest = deepest;
    std::vector<Launch> launches;
    const auto keep = [&](const Launch& launch) { launches.push_back(launch); };
    planTracing(loads, detector, (deepest + solidsPerWord - 1) / solidsPerWord, hasLayers, keep);
    return launches;
}

TEST(LaunchPlan, LightViewsShareOneLaunch) {
    const std::vector<ViewLoad> loads(100, {1'000'000, 100'000, 10});
    int launches = 0;
    planShortcuts(loads, usual, 1, [&](const Launch& launch) {
        EXPECT_EQ(sizeOf(launch), 100 * 96 * 30 * 9);
        ++launches;
    });
    EXPECT_EQ(launches, 1);
    EXPECT_EQ(tracingOf(loads, usual, 10).size(), 1);
}

TEST(LaunchPlan, TheLargestShortcutsAreCutBetweenRowsAndShapes) {
    const std::uint64_t words = 200'000 / solidsPerWord;
    const std::vector<ViewLoad> loads{
        {200'000 * shortcutWorkOf({0, 8192, 0, 8192}, largest.subsamples), 0, 0, 200'000}};
    std::uint64_t covered = 0;
    std::uint64_t greatest = 0;
    planShortcuts(loads, largest, words, [&](const Launch& launch) {
        covered += sizeOf(launch);
        greatest = std::max(greatest, sizeOf(launch));
    });
    EXPECT_EQ(covered, words * 1024 * 256 * 1024);
    EXPECT_LE(loads[0].shortcutWork / (covered / greatest), limit::shortcutWork);
}

TEST(LaunchPlan, ShortcutsAreCutBetweenShapesOnlyWhereOneTileHoldsMany) {
    const ViewLoad spread{1'000'000, 0, 0, 300};
    const ViewLoad heap{1'000'000, 0, 0, 160'000};
    std::vector<int> launchesOf(3);
    planShortcuts(std::vector{spread, heap, spread}, usual, 5000, [&](const Launch& launch) {
        EXPECT_EQ(launch.views.size(), 1);
        ++launchesOf.at(launch.views.first);
    });
    EXPECT_THAT(launchesOf, testing::ElementsAre(1, testing::Gt(10), 1));
}

TEST(LaunchPlan, DeepTracingIsCutBetweenTilesSubRaysAndShapesThatAdd) {
    const gpu::Detector wide{16384, 24, 1, 1, 4};
    for (const int solids : {1024, 4096, 4128, 200'000}) {
        for (const bool hasLayers : {false, true}) {
            const std::uint64_t count = solids;
            std::uint64_t covered = 0;
            for (const Launch& launch :
                 tracingOf({{0, count * tracedCellsOf({0, 16384, 0, 24}), count}}, wide, solids, hasLayers)) {
                covered += sizeOf(launch) * solidsPerWord;
                // The kernel leaves a cell with more layers than the limit to launches of its own.
                const int met = launch.words.size() * solidsPerWord;
                const std::uint64_t hitsOfACell =
                    std::uint64_t{1} * launch.subRays.size() * (hasLayers ? std::min(met, limit::hitsOfACell) : met);
                ASSERT_LE(hitsOfACell, limit::hitsOfACell);
                ASSERT_TRUE(!hasLayers || met == solids);
                ASSERT_LE(hitsOfACell * launch.tileRows.size() * launch.tileColumns.size() * tileRows * tileColumns,
                          limit::hits);
            }
            EXPECT_EQ(covered, count * 512 * 3 * 16);
        }
    }
}

TEST(LaunchPlan, AViewsSubRaysAreCutAlikeInAnyBatch) {
    const ViewLoad light{0, 1000, 1};
    const ViewLoad deep{0, 1000, 2000};
    const auto cutsOf = [](const std::vector<ViewLoad>& loads, int view) {
        std::vector<int> ends;
        for (const Launch& launch : tracingOf(loads, usual, 1000)) {
            if (launch.views.first <= view && view < launch.views.end) ends.push_back(launch.subRays.end);
        }
        return ends;
    };
    EXPECT_THAT(cutsOf({deep}, 0), testing::ElementsAre(4, 8, 9));
    EXPECT_EQ(cutsOf({light, deep, light}, 1), cutsOf({deep}, 0));
    EXPECT_EQ(cutsOf({deep, light, deep}, 1), cutsOf({light}, 0));
}

}  // namespace
}  // namespace phantomscope::test
