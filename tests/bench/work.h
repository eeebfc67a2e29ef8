// What the benchmarks of the projector share.
#pragma once

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "app/scan/backend.h"
#include "app/scene/scene_model.h"
#include "app/scene/view_selection.h"

namespace phantomscope::bench {

struct Work {
    Work(const app::Scene& scene, std::string_view views)
        : model(app::modelOf(scene)), detector(app::detectorOf(scene.scanner)) {
        for (const app::SelectedView& view : app::selectViews(scene.scanner.trajectory, views)) {
            poses.push_back(app::poseOf(scene.scanner, view.position));
        }
    }

    int viewCount() const { return static_cast<int>(poses.size()); }
    int shapeCount() const { return static_cast<int>(model.solids.size()); }

    gpu::Model model;
    gpu::Detector detector;
    std::vector<gpu::Pose> poses;
};

/// Each turn sends the solids and poses anew and does all their set-up.
inline void timeProjector(benchmark::State& state, const Work& work, const app::BackendOptions& options) {
    const auto projector = app::chooseProjector(options).projector;
    const auto images = projector->allocate(work.detector, work.viewCount());
    const auto project = [&] {
        projector->setModel(work.model);
        projector->project(work.poses, *images, {});
    };
    if (options.precision == gpu::Precision::Single) project();
    while (state.KeepRunning()) project();
    state.SetLabel(fmt::format("sum {:.6e}, {}", images->statistics({}).sum, projector->description()));
}

template <class Function, class... Args>
void add(const std::string& name, Function function, const Args&... args) {
    benchmark::RegisterBenchmark(name.c_str(), function, args...)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime()
        ->MinTime(0.1)
        ->Repetitions(5)
        ->ReportAggregatesOnly();
}

/// `name` begins with the back end's.
void addScalingBenchmarks(const std::string& name, const app::BackendOptions& options);
void addReconstructionOnCuda();
void addReconstructionOnCpu();
void addExportBenchmarks();
void addLargestInputs();

}  // namespace phantomscope::bench
