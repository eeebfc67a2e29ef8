// The longest launch at the limits of a scene. The projector asks whether to stop after every launch, so the longest
// time between two questions bounds it. Most of these views would take hours, and only their start is watched.
#include <algorithm>
#include <chrono>

#include "app/io/import.h"
#include "tests/bench/work.h"
#include "tests/support/heavy_scenes.h"

namespace phantomscope::bench {
namespace {

constexpr int mostShapes = 200'000;
constexpr int largestSide = 8192;

void timeLongestLaunch(benchmark::State& state, const std::function<app::Scene()>& sceneOf) {
    using Clock = std::chrono::steady_clock;
    const Work work(sceneOf(), "60");
    const auto projector = app::chooseProjector({app::Backend::Cuda}).projector;
    const auto images = projector->allocate(work.detector, 1);
    projector->setModel(work.model);
    while (state.KeepRunning()) {
        const Clock::time_point start = Clock::now();
        Clock::time_point last = start;
        std::chrono::duration<double> longest{};
        int questions = 0;
        const auto stop = [&] {
            const Clock::time_point now = Clock::now();
            longest = std::max<std::chrono::duration<double>>(longest, now - std::exchange(last, now));
            ++questions;
            return now - start > std::chrono::seconds(2);
        };
        try {
            projector->project(work.poses, *images, stop);
            state.SetLabel(fmt::format("longest of all {} launches", questions - 1));
        } catch (const gpu::Cancelled&) {
            state.SetLabel(fmt::format("longest of the first {} launches", questions - 1));
        }
        state.SetIterationTime(longest.count());
    }
}

/// The most cells and sub-rays, on a panel that the shapes fill from its first row.
app::Scene onTheLargestDetector(app::Scene scene) {
    scene.scanner.detector = {largestSide, largestSide, {0.012, 0.012}, gpu::maxSubsamples};
    return scene;
}

app::Scene heapOf(const app::Shape& shape, app::Overlap overlap = app::Overlap::Add) {
    return onTheLargestDetector({.phantom = {"Heap", overlap, app::Shapes(mostShapes, shape)}});
}

/// Few cells, so that the launches for its deep ones come within the time that is watched.
app::Scene rowOfPlates(int count) {
    app::Scene scene{.phantom = {"Plates", app::Overlap::Replace}};
    for (int plate = 0; plate < count; ++plate) {
        scene.phantom.shapes.push_back(
            {"", app::ShapeType::Box, true, 1, {100.0 * plate / count, 0, 0}, {25.0 / count, 90, 90}});
    }
    scene.scanner.detector = {64, 32, {1, 1}, 6};
    return scene;
}

void addLongest(const std::string& title, const std::function<app::Scene()>& sceneOf) {
    benchmark::RegisterBenchmark(("cuda/longest launch/" + title).c_str(), timeLongestLaunch, sceneOf)
        ->Unit(benchmark::kMillisecond)
        ->UseManualTime()
        ->Iterations(1);
}

}  // namespace

void addLargestInputs() {
    addLongest("head", [] { return onTheLargestDetector(app::loadScene("preset:head")); });
    addLongest("300 mixed shapes", [] { return onTheLargestDetector(test::mixedShapes()); });
    addLongest("200,000 spheres", [] { return onTheLargestDetector(test::smallSpheres(mostShapes)); });
    addLongest("heap of ellipsoids", [] { return heapOf({}); });
    addLongest("heap of cones", [] { return heapOf({.type = app::ShapeType::Cone, .halfAxesMm = {200, 200, 200}}); });
    addLongest("heap of boxes, replace", [] { return heapOf({.type = app::ShapeType::Box}, app::Overlap::Replace); });
    addLongest("heap of ellipsoids, one ray", [] {
        app::Scene scene = heapOf({});
        scene.scanner.detector.subsamples = 1;
        return scene;
    });
    for (const int count : {100, 4000, mostShapes}) {
        addLongest(fmt::format("{} plates, replace", count), [count] { return rowOfPlates(count); });
    }
}

}  // namespace phantomscope::bench
