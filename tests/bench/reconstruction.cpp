// The benchmarks of FDK. Each turn projects the views too, and ends with the voxels in host memory.
#include <numeric>

#include "app/io/import.h"
#include "app/reconstruction/reconstructed_slice.h"
#include "tests/bench/work.h"

namespace phantomscope::bench {
namespace {

void timeReconstruction(benchmark::State& state, const app::Voxels& voxels, const app::BackendOptions& options) {
    const app::Scene scene = app::loadScene("preset:head");
    const auto projector = app::chooseProjector(options).projector;
    std::vector<float> volume(static_cast<std::size_t>(voxels.size[0]) * voxels.size[1] * voxels.size[2]);
    while (state.KeepRunning()) {
        app::Reconstruction reconstruction(scene, app::selectViews(scene.scanner.trajectory, ":"), voxels,
                                           app::Filter::Ramp, options);
        projector->setModel(app::modelOf(scene.phantom));
        reconstruction.addViews(reconstruction.views().size(), *projector, nullptr, {});
        reconstruction.read(0, volume);
    }
    state.SetLabel(
        fmt::format("sum {:.6e}, {}", std::reduce(volume.begin(), volume.end(), 0.0), projector->description()));
}

}  // namespace

void addReconstructionOnCuda() {
    const app::Stack volume = app::volumeOf(app::loadScene("preset:head"), {});
    add("cuda/FDK of head, 256³/all", timeReconstruction, app::voxelsOf(volume, app::VolumeAxes::Native),
        app::BackendOptions{app::Backend::Cuda});
}

void addReconstructionOnCpu() {
    const app::Scene scene = app::loadScene("preset:head");
    for (const double heightMm : {0, 60}) {
        add(fmt::format("cpu/FDK of head, 256², z = {}/2 threads", heightMm), timeReconstruction,
            app::voxelsOf(app::reconstructionGridOf(scene.scanner, app::modelOf(scene.phantom), {2, heightMm})),
            app::BackendOptions{app::Backend::Cpu, gpu::Precision::Single, 2});
    }
}

}  // namespace phantomscope::bench
