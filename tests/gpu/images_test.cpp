#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

class Images : public ProjectorTest {
protected:
    static constexpr gpu::Detector detector{45, 31, 3, 3, 2};

    /// The same view twice.
    std::unique_ptr<gpu::Images> projected() {
        auto images = projector().allocate(detector, 2);
        projector().setModel({{app::solidOf({.centerMm = {0, 20, 10}, .halfAxesMm = {30, 30, 20}})}});
        projector().project(std::vector(2, app::poseOf({}, {})), *images, {});
        return images;
    }

    static std::vector<double> cellsOf(gpu::Images& images) {
        return std::visit([](auto cells) { return std::vector<double>(cells.begin(), cells.end()); }, images.onHost());
    }
};

TEST_P(Images, ReadGivesTheCellsOfABox) {
    const auto images = projected();
    const std::vector<double> all = cellsOf(*images);
    ASSERT_GT(all[10 * 45 + 30], 0);
    EXPECT_THAT(images->read({30, 32, 10, 12}),
                testing::ElementsAre(all[10 * 45 + 30], all[10 * 45 + 31], all[11 * 45 + 30], all[11 * 45 + 31]));
}

TEST_P(Images, StatisticsEqualAPlainCount) {
    const auto images = projected();
    const std::vector<double> all = cellsOf(*images);
    const double most = std::ranges::max(all);
    std::uint64_t count = 0;
    for (int cell = 0; cell < std::ssize(all); ++cell) {
        const int across = cell % 45 - 30;
        const int down = cell / 45 % 31 - 12;
        count += all[cell] > 0 && all[cell] < most && across * across + down * down < 100 ? 1 : 0;
    }
    const gpu::Statistics found = images->statistics({.below = most, .above = 0, .circle = gpu::Circle{30, 12, 10}});
    EXPECT_EQ(found.count, count);
    EXPECT_EQ(found.cells, all.size());
    EXPECT_EQ(found.min, 0);
    EXPECT_EQ(found.max, most);
    EXPECT_NEAR(found.sum, std::accumulate(all.begin(), all.end(), 0.0), 1e-8);
    EXPECT_EQ(found.notFinite, 0);
}

TEST_P(Images, StatisticsCountWhatIsNotFinite) {
    const auto images = projected();
    images->fillWithNan();
    const gpu::Statistics found = images->statistics({.above = -1});
    EXPECT_EQ(found.notFinite, images->cells());
    EXPECT_EQ(found.count, 0);
    EXPECT_EQ(found.sum, 0);
}

TEST_P(Images, TransmissionIsTheExponential) {
    const auto images = projected();
    std::vector<double> expected = cellsOf(*images);
    for (double& value : expected) value = std::exp(-0.05 * value);
    images->expose({{.transmission = true}, gpu::BeamLaw(0.05)}, std::array{0.0, 1.0}, *images);
    EXPECT_LT(largestError(cellsOf(*images), expected), 6e-8);
}

INSTANTIATE_FOR_PROJECTORS(Images);

}  // namespace
}  // namespace phantomscope::test
