#include <gmock/gmock.h>

#include "app/io/import.h"
#include "app/reconstruction/reconstruction.h"
#include "tests/support/accuracy.h"

namespace phantomscope::test {
namespace {

class Slabs : public ProjectorTest {
protected:
    /// Also counts the passes over the views.
    std::vector<float> reconstructed(const app::Scene& scene, const gpu::Volume& volume, const app::MethodOptions& how,
                                     std::optional<std::size_t> mostBytes) {
        app::Reconstruction reconstruction(scene, app::selectViews(scene.scanner.trajectory, ":"), volume, how);
        const auto count = [&](std::size_t /*done*/, std::size_t total) {
            passes = total / scene.scanner.trajectory.views;
        };
        reconstruction.run(projector(), app::sharedModelOf(scene), {count}, mostBytes);
        std::vector<float> voxels(volume.voxels());
        reconstruction.read(0, voxels);
        return voxels;
    }

    static app::Scene smallScan() {
        app::Scene scene = app::loadScene("preset:head");
        scene.scanner.detector = {30, 12, {8.2, 8}, 1};
        scene.scanner.trajectory.views = 24;
        return scene;
    }

    std::size_t passes = 0;
};

TEST_P(Slabs, AVolumeThatDoesNotFitIsTheSameInSlabs) {
    app::Scene scene = smallScan();
    for (const app::VolumeAxes axes : {app::VolumeAxes::Native, app::VolumeAxes::Rtk}) {
        const gpu::Volume volume =
            app::volumeOf(scene.scanner, {.size = {50, 40, 21}, .voxelMm = 2, .centerMm = {3, 0, 5}}, axes);
        const std::vector<float> whole = reconstructed(scene, volume, {}, std::nullopt);
        EXPECT_EQ(passes, 1);
        EXPECT_THAT(reconstructed(scene, volume, {}, 150'000), testing::Pointwise(testing::FloatNear(1e-4F), whole));
        EXPECT_GT(passes, 1);
    }
}

TEST_P(Slabs, AStarvedCellCountsOnceThoughSlabsShareItsRow) {
    app::Scene scene = smallScan();
    scene.exposure.photons = 3;
    const auto starvedWithin = [&](std::optional<std::size_t> mostBytes) {
        app::Reconstruction reconstruction(scene, app::selectViews(scene.scanner.trajectory, ":"),
                                           app::volumeOf(scene.scanner, {.size = {50, 40, 21}, .voxelMm = 2}), {});
        reconstruction.run(projector(), app::sharedModelOf(scene), {}, mostBytes);
        return reconstruction.starvedCells();
    };
    EXPECT_GT(starvedWithin(std::nullopt), 0);
    EXPECT_EQ(starvedWithin(150'000), starvedWithin(std::nullopt));
}

TEST_P(Slabs, AnIterativeMethodGoesInSlabsToo) {
    const app::Scene scene = smallScan();
    const gpu::Volume volume = app::volumeOf(scene.scanner, {.size = {16, 16, 3}, .voxelMm = 10});
    const app::MethodOptions sart{.method = app::Method::Sart, .iterations = 1};
    const std::vector<float> whole = reconstructed(scene, volume, sart, std::nullopt);
    EXPECT_THAT(reconstructed(scene, volume, sart, 1), testing::Pointwise(testing::FloatNear(0.02F), whole));
    EXPECT_EQ(passes, 3);
}

TEST_P(Slabs, IterationsReportTheirResidualAndStop) {
    const app::Scene scene = smallScan();
    app::Reconstruction reconstruction(scene, app::selectViews(scene.scanner.trajectory, ":"),
                                       app::volumeOf(scene.scanner, {.size = {16, 16, 1}}),
                                       {.method = app::Method::Tv});
    std::vector<double> residuals;
    const app::JobControl control{
        .stop = [&] { return residuals.size() == 3; },
        .iterated = [&](int /*done*/, int /*total*/, double residual) { residuals.push_back(residual); }};
    EXPECT_THROW(reconstruction.run(projector(), app::sharedModelOf(scene), control), gpu::Cancelled);
    ASSERT_EQ(residuals.size(), 3);
    EXPECT_LT(residuals[2], residuals[0]);
}

INSTANTIATE_FOR_PROJECTORS(Slabs);

}  // namespace
}  // namespace phantomscope::test
