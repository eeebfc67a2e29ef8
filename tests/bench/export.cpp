// An export from CUDA, beside only writing as many bytes. Both write to the temporary folder, which TMPDIR names.
#include "app/scan/export.h"
#include "app/io/import.h"
#include "app/scan/projections.h"
#include "tests/bench/work.h"
#include "tests/support/scratch_folder.h"

namespace phantomscope::bench {
namespace {

/// Each turn writes a new file, and removing it is not timed.
template <class Write>
void timeWriting(benchmark::State& state, Write write) {
    const test::ScratchFolder folder;
    const std::string file = folder / "scan.raw";
    while (state.KeepRunning()) {
        write(file);
        state.PauseTiming();
        state.SetLabel(fmt::format("{} bytes", std::filesystem::file_size(file)));
        std::filesystem::remove(file);
        state.ResumeTiming();
    }
}

void timeExport(benchmark::State& state, const app::Scene& scene) {
    const auto projector = app::chooseProjector({app::Backend::Cuda}).projector;
    timeWriting(state, [&](const std::string& file) {
        const app::Projections stack(scene, app::selectViews(scene.scanner.trajectory, ":"));
        app::runExport(stack, app::planExport(stack, file, gpu::Precision::Single), *projector, {});
    });
}

/// Takes the views in turn from a store of `kept`. One stays in the processor's cache, and a hundred do not.
void timeOnlyWriting(benchmark::State& state, const app::Scene& scene, std::size_t kept) {
    const std::vector store(kept, std::vector(app::detectorOf(scene.scanner).cells(), 1.0F));
    const std::size_t views = app::selectViews(scene.scanner.trajectory, ":").size();
    timeWriting(state, [&](const std::string& name) {
        app::AtomicFile file(name);
        for (std::size_t view = 0; view < views; ++view) file.write(std::as_bytes(std::span(store[view % kept])));
        file.commit();
    });
}

}  // namespace

void addExportBenchmarks() {
    const app::Scene scene = app::loadScene("preset:triple-helix");
    add("cuda/export of 1440 views/tuned", timeExport, scene);
    add("cuda/export of 1440 views/only writing", timeOnlyWriting, scene, 100);
    add("cuda/export of 1440 views/only writing, from cache", timeOnlyWriting, scene, 1);
}

}  // namespace phantomscope::bench
