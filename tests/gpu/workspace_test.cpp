#include "app/compare/thumbnails.h"
#include "app/compare/unwritten.h"
#include "tests/support/accuracy.h"

#include <gmock/gmock.h>
#include <numeric>
#include <random>
#include <thread>

namespace phantomscope::test {
namespace {

class Steps : public ProjectorTest {
protected:
    /// No multiple of a block, and more cells than one tally's threads.
    static constexpr gpu::Size size{331, 229};

    gpu::Workspace& workspace() {
        if (!workspace_) workspace_ = gpu::makeWorkspace(projector().card());
        return *workspace_;
    }
    gpu::View viewOf(const std::vector<float>& cells) { return workspace().copyOf(cells.data(), size); }

    static std::vector<float> noise(unsigned seed) {
        std::mt19937 random(seed);
        std::vector<float> cells(size.cells());
        for (float& cell : cells) cell = std::uniform_real_distribution<float>(-1, 1)(random);
        return cells;
    }

private:
    std::shared_ptr<gpu::Workspace> workspace_;
};

TEST_P(Steps, ATallyEqualsAPlainSumOnSeveralThreadsAtOnce) {
    gpu::Workspace& shared = workspace();
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (unsigned seed = 0; seed < 4; ++seed) {
        threads.emplace_back([&shared, seed] {
            std::vector<float> cells = noise(seed);
            for (float& cell : cells) cell -= static_cast<float>(seed);
            const auto tally = shared.run(size, gpu::SumCells{shared.copyOf(cells).data()});
            EXPECT_NEAR(tally.sums[0], std::accumulate(cells.begin(), cells.end(), 0.0), 1e-6);
            EXPECT_EQ(tally.highest(0), std::ranges::max(cells));
            EXPECT_EQ(-tally.highest(1), std::ranges::min(cells));
        });
    }
}

TEST_P(Steps, TheWorstErrorIsTheFirstOfTheLargestAmongFiniteCells) {
    std::vector<float> theirs(size.cells());
    theirs[5] = NAN;
    theirs[6] = -HUGE_VALF;
    theirs[70'000] = -4;
    theirs[75'000] = 4;
    const gpu::View zeros = workspace().zeros<float>(size), view = viewOf(theirs);
    const gpu::CellPairs pair{zeros.data(), view.data()};
    const auto tally = workspace().run(size, gpu::SumErrors{pair});
    EXPECT_THAT(tally.sums, testing::ElementsAre(32, size.cells() - 2));
    EXPECT_EQ(tally.highest(), 4);
    EXPECT_EQ(workspace().run(size, gpu::FindError{pair, 4}).ranks[0], -70'000);

    const gpu::List<gpu::Outlier> list(workspace(), 1);
    workspace().run(size, gpu::ListOutliers{pair, 1, list.listing()});
    EXPECT_EQ(list.found(), 2);
    ASSERT_EQ(list.entries().size(), 1U);
    EXPECT_EQ(list.entries()[0].value, theirs[list.entries()[0].index]);
}

TEST_P(Steps, HolesAreTheRegionsThatAFloodFills) {
    // With 59% of the cells in holes, they are as tangled as they can be.
    std::vector<float> theirs = noise(1);
    for (float& cell : theirs) cell = cell < 0.18F ? 0 : 1;
    const gpu::View view = viewOf(theirs);
    const auto parents = workspace().allocate<int>(size);
    const auto lines = workspace().zeros<std::uint8_t>({size.columns});
    workspace().run(size, gpu::SeedHoles{{view.data(), view.data()}, true, parents.data(), lines.data(), lines.data()});
    workspace().run(size, gpu::JoinHoles{{parents.data()}});
    std::vector<int> found = onHost(parents);

    std::vector<int> firstOfRegion(size.cells(), -1);
    for (int seed = 0; seed < size.cells(); ++seed) {
        for (std::vector<int> open{seed}; !open.empty();) {
            const int cell = open.back();
            open.pop_back();
            if (cell < 0 || cell >= size.cells() || theirs[cell] != 0 || firstOfRegion[cell] >= 0) continue;
            firstOfRegion[cell] = seed;
            const int column = cell % size.columns;
            open.insert(open.end(), {column > 0 ? cell - 1 : -1, column + 1 < size.columns ? cell + 1 : -1,
                                     cell - size.columns, cell + size.columns});
        }
        if (found[seed] >= 0) found[seed] = found[found[seed]];
    }
    EXPECT_EQ(found, firstOfRegion);
}

TEST_P(Steps, AnUnwrittenBlockIsLeftOutAndNothingElse) {
    const std::vector<float> ours(size.cells(), 5);
    std::vector<float> theirs = ours;
    for (std::ptrdiff_t row = 40; row < 100; ++row) std::fill_n(theirs.begin() + row * size.columns + 17, 200, 0.0F);
    theirs[3] = 0;
    app::diagnosis::ViewPair pair{viewOf(ours), viewOf(theirs)};
    EXPECT_EQ(leaveOutUnwritten(pair, {pair.ours.data(), false, 1, 0, 0, 0.01}, 0.01), 60U * 200);
    const std::vector<float> left = onHost(pair.theirs);
    for (int cell = 0; cell < size.cells(); ++cell) ASSERT_EQ(std::isnan(left[cell]), theirs[cell] == 0 && cell != 3);
}

TEST_P(Steps, BinsKeepTheMean) {
    std::vector<float> cells = noise(2), bins;
    for (float& cell : cells) cell += 3;
    app::diagnosis::appendBinned(viewOf(cells), {.columns = 40, .rows = 30}, bins);
    ASSERT_EQ(bins.size(), 1200U);
    EXPECT_NEAR(std::accumulate(bins.begin(), bins.end(), 0.0) / 1200,
                std::accumulate(cells.begin(), cells.end(), 0.0) / size.cells(), 1e-6);
}

TEST_P(Steps, EveryLayoutIsStoredAsItWasArranged) {
    using enum app::CauseId;
    const std::vector<float> cells = noise(3);
    for (int layout = 0; layout < 8; ++layout) {
        const bool rows = (layout & 1) != 0, columns = (layout & 2) != 0, transposed = layout >= 4;
        const app::Mistakes mistakes = app::Mistakes()
                                           .with(FlipRows, rows ? 1 : 0)
                                           .with(FlipColumns, columns ? 1 : 0)
                                           .with(Transposed, transposed ? 1 : 0);
        const gpu::View view =
            app::diagnosis::arranged(mistakes, viewOf(cells), transposed ? gpu::Size{size.rows, size.columns} : size);
        const int row = rows ? size.rows - 1 : 0, column = columns ? size.columns - 2 : 1;
        EXPECT_EQ(onHost(view)[transposed ? size.rows : 1], cells[row * size.columns + column]) << layout;
        EXPECT_EQ(onHost(app::diagnosis::asStored(mistakes, view)), cells) << layout;
    }
}

INSTANTIATE_FOR_PROJECTORS(Steps);

}  // namespace
}  // namespace phantomscope::test
