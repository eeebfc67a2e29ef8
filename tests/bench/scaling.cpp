// Whether cost grows no faster than the work: each scene again with ten times its shapes, its cells and its views.
#include <cmath>

#include "app/scan/volume_slices.h"
#include "tests/bench/work.h"
#include "tests/support/heavy_scenes.h"

namespace phantomscope::bench {
namespace {

/// The same panel, cut finer.
app::Scene withTenTimesTheCells(app::Scene scene) {
    app::Detector& detector = scene.scanner.detector;
    const double finer = std::sqrt(10.0);
    detector.columns = static_cast<int>(detector.columns * finer);
    detector.rows = static_cast<int>(detector.rows * finer);
    detector.cellMm = {detector.cellMm[0] / finer, detector.cellMm[1] / finer};
    return scene;
}

/// 256³ voxels, eight slices at a time, with the samples that `voxelize` takes by default.
void timeVoxelizer(benchmark::State& state, int spheres, const app::BackendOptions& options) {
    const app::Scene scene = test::smallSpheres(spheres);
    const app::VolumeOptions grid{.size = {256, 256, 256}};
    const app::VoxelizedPhantom phantom(scene, app::modelOf(scene.phantom),
                                        app::volumeOf(scene.scanner, grid, app::VolumeAxes::Native), grid);
    const auto projector = app::chooseProjector(options).projector;
    const auto slices = phantom.allocate(*projector, 8);
    double sum = 0;
    while (state.KeepRunning()) {
        sum = 0;
        for (std::size_t first = 0; first < 256; first += 8) {
            phantom.fill(*projector, first, *slices, {});
            sum += slices->statistics({}).sum;
        }
    }
    state.SetLabel(fmt::format("sum {:.6e}", sum));
}

}  // namespace

void addScalingBenchmarks(const std::string& name, const app::BackendOptions& options) {
    // A card needs several views before its time is more than latency.
    const bool many = options.backend == app::Backend::Cuda;
    const char* views = many ? "0:720:90" : "0";
    const char* tenTimesTheViews = many ? "0:720:9" : "0:720:72";
    const auto addScene = [&](const std::string& title, app::Scene (*sceneOf)(int), int shapes) {
        const std::string prefix = fmt::format("{}/scaling, {} {}/", name, shapes, title);
        const app::Scene scene = sceneOf(shapes);
        add(prefix + "tuned", timeProjector, Work(scene, views), options);
        add(prefix + "10 x shapes", timeProjector, Work(sceneOf(10 * shapes), views), options);
        add(prefix + "10 x cells", timeProjector, Work(withTenTimesTheCells(scene), views), options);
        add(prefix + "10 x views", timeProjector, Work(scene, tenTimesTheViews), options);
    };
    addScene("spheres", test::smallSpheres, 15'000);
    addScene("mixed shapes", test::mixedShapes, 30);
    add(name + "/voxelize, 20000 spheres/tuned", timeVoxelizer, 20'000, options);
    add(name + "/voxelize, 20000 spheres/10 x shapes", timeVoxelizer, 200'000, options);
}

}  // namespace phantomscope::bench
