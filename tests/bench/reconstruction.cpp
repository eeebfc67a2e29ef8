// The benchmarks of reconstruction. Each turn projects the views too, and ends with the voxels in host memory.
#include <numeric>

#include "app/io/import.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "tests/bench/work.h"

namespace phantomscope::bench {
namespace {

void timeReconstruction(benchmark::State& state, const app::Scene& scene, const gpu::Volume& volume,
                        const app::BackendOptions& options) {
    const auto projector = app::chooseProjector(options).projector;
    std::vector<float> voxels(volume.voxels());
    while (state.KeepRunning()) {
        app::Reconstruction reconstruction(scene, app::selectViews(scene.scanner.trajectory, ":"), volume, {}, options);
        reconstruction.run(*projector, app::sharedModelOf(scene), {});
        reconstruction.read(0, voxels);
    }
    state.SetLabel(
        fmt::format("sum {:.6e}, {}", std::reduce(voxels.begin(), voxels.end(), 0.0), projector->description()));
}

}  // namespace

void addReconstructionOnCuda() {
    for (const auto& [preset, size] : {std::pair("head", std::array{256, 256, 256}),
                                       {"triple-helix", {256, 256, 256}},
                                       {"head-tissues", {512, 512, 1}}}) {
        const app::Scene scene = app::loadScene(fmt::format("preset:{}", preset));
        add(fmt::format("cuda/FBP of {}, {}² × {}/all", preset, size[0], size[2]), timeReconstruction, scene,
            app::volumeOf(scene.scanner, {size}), app::BackendOptions{app::Backend::Cuda});
    }
}

void addReconstructionOnCpu() {
    const app::Scene scene = app::loadScene("preset:head");
    for (const double heightMm : {0, 60}) {
        add(fmt::format("cpu/FDK of head, 256², z = {}/2 threads", heightMm), timeReconstruction, scene,
            app::volumeOf(app::reconstructionGridOf(scene.scanner, app::modelOf(scene.phantom), {2, heightMm})),
            app::BackendOptions{app::Backend::Cpu, gpu::Precision::Single, 2});
    }
}

}  // namespace phantomscope::bench
