// The tight bound: every cell of `head` and `triple-helix` within 0.0025, in any view.
#include <fstream>
#include <map>

#include "app/io/import.h"
#include "app/scene/scan_geometry.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

constexpr double presetBound = 0.0025;

View viewAt(const app::Scene& scene, double view) {
    return viewOf(scene, app::positionOfView(scene.scanner.trajectory, view));
}

struct TableCell {
    int row;
    int column;
    double value;
};

/// Calls `check` with each view of the table and its cells.
template <class Check>
void forEachTableView(Check check) {
    std::map<std::pair<int, int>, std::vector<TableCell>> views;
    std::ifstream file("data/triple-helix-cells.csv");
    file.ignore(100, '\n');
    std::pair<int, int> key;
    TableCell cell{};
    char comma = 0;
    int count = 0;
    while (file >> key.first >> comma >> key.second >> comma >> cell.row >> comma >> cell.column >> comma >>
           cell.value) {
        views[key].push_back(cell);
        ++count;
    }
    ASSERT_EQ(count, 425);

    app::Scene scene = app::loadScene("preset:triple-helix");
    for (const auto& [which, cells] : views) {
        for (int shape = 0; shape < 10; ++shape) scene.phantom.shapes.at(shape).enabled = shape < which.first;
        SCOPED_TRACE(testing::Message() << which.first << " ellipsoids, view " << which.second);
        check(viewAt(scene, which.second), cells);
    }
}

TEST(Reference, MatchesTheTableOfCells) {
    forEachTableView([](const View& view, const std::vector<TableCell>& cells) {
        // The table has nine decimals.
        for (const TableCell& cell : cells) EXPECT_NEAR(view.referenceAt(cell.column, cell.row), cell.value, 1e-8);
    });
}

using PresetAccuracy = ProjectorTest;

TEST_P(PresetAccuracy, MatchesTheTableOfCells) {
    const double bound = GetParam().precision == gpu::Precision::Single ? presetBound : 1e-8;
    forEachTableView([&](const View& view, const std::vector<TableCell>& cells) {
        const std::vector<double> image = project(projector(), view);
        for (const TableCell& cell : cells) EXPECT_NEAR(image[cell.row * 960 + cell.column], cell.value, bound);
    });
}

TEST_P(PresetAccuracy, MatchesTheReferenceOnTheHost) {
    for (const auto& [name, number] : {std::pair("preset:head", 77.3), std::pair("preset:triple-helix", 150.0)}) {
        const View view = viewAt(app::loadScene(name), number);
        const std::vector<double> image = project(projector(), view);
        for (int cell = 0; cell < 960 * 768; cell += optimised ? 1 : 101) {
            ASSERT_NEAR(image[cell], view.referenceAt(cell % 960, cell / 960),
                        GetParam().precision == gpu::Precision::Single ? presetBound : 4e-8)
                << name << ", cell " << cell;
        }
    }
}

INSTANTIATE_FOR_PROJECTORS(PresetAccuracy);

/// Only a GPU runs the reference fast enough for this.
TEST(WholeScans, EveryCellOfEveryViewMeetsTheBound) {
    const auto reference = projectorIfPresent({app::Backend::Cuda, gpu::Precision::Double});
    if (!reference) GTEST_SKIP() << "no GPU";
    const std::array projectors{gpu::makeCudaProjector(gpu::Precision::Single),
                                gpu::makeCpuProjector(gpu::Precision::Single)};
    for (const char* name : {"preset:head", "preset:triple-helix"}) {
        const app::Scene scene = app::loadScene(name);
        std::array<double, 2> worst{};
        for (int number = 0; number < scene.scanner.trajectory.views; number += optimised ? 1 : 97) {
            const View view = viewAt(scene, number);
            const std::vector<double> expected = project(*reference, view);
            for (std::size_t which = 0; which < projectors.size(); ++which) {
                const double error = largestError(project(*projectors[which], view), expected);
                ASSERT_LE(error, presetBound)
                    << name << ", view " << number << ", " << projectors[which]->description();
                worst[which] = std::max(worst[which], error);
            }
        }
        std::cout << name << ": largest error " << worst[0] << " on CUDA, " << worst[1] << " on the CPU\n";
    }
}

}  // namespace
}  // namespace phantomscope::test
