// `./run bench`: the projectors beside their yardsticks, in one run. Times are wall-clock, until the result is whole.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include <map>

#include "app/scan/backend.h"
#include "app/scene/view_selection.h"
#include "tests/bench/plain_loop.h"
#include "tests/bench/work.h"
#include "tests/support/forbild_head.h"
#include "tests/support/heavy_scenes.h"
#include "tests/support/insert_phantoms.h"

#ifdef WITH_CUDA
#include "app/io/import.h"
#include "gpu/device/device_images.h"
#include "tests/bench/baseline_kernels.h"
#endif

namespace phantomscope::bench {
namespace {

/// As in a scan, where the solids are sent once. Each turn still does all their set-up for the view.
void timeWithSolidsSent(benchmark::State& state, const Work& work) {
    const auto projector = app::chooseProjector({app::Backend::Cuda}).projector;
    const auto images = projector->allocate(work.detector, work.viewCount());
    projector->setModel(work.model);
    projector->project(work.poses, *images, {});
    while (state.KeepRunning()) projector->project(work.poses, *images, {});
    state.SetLabel(fmt::format("sum {:.6e}", images->statistics({}).sum));
}

/// The projector is given a model in which one solid has changed. Making that model is not timed.
void timeEditOfOneSolid(benchmark::State& state, const Work& work) {
    const auto projector = app::chooseProjector({app::Backend::Cuda}).projector;
    const auto images = projector->allocate(work.detector, work.viewCount());
    std::shared_ptr<const gpu::Model> model = gpu::revised(nullptr, work.model);
    projector->useModel(model);
    projector->project(work.poses, *images, {});
    while (state.KeepRunning()) {
        state.PauseTiming();
        gpu::Model edited = *model;
        edited.solids[edited.solids.size() / 2].centerMm.x += 0.01;
        model = gpu::revised(model, std::move(edited));
        state.ResumeTiming();
        projector->useModel(model);
        projector->project(work.poses, *images, {});
    }
    state.SetLabel(fmt::format("sum {:.6e}", images->statistics({}).sum));
}

void timeWithAvx2(benchmark::State& state, const Work& work, const app::BackendOptions& options) {
    hwy::SetSupportedTargetsForTest(HWY_AVX2);
    timeProjector(state, work, options);
    hwy::SetSupportedTargetsForTest(0);
}

void timePlainOnCpu(benchmark::State& state, const Work& work) {
    const PlainScan<double> scan(work.model.solids, work.poses, work.detector);
    const gpu::Detector& detector = work.detector;
    double sum = 0;
    while (state.KeepRunning()) {
        sum = 0;
        for (int cell = 0; cell < detector.rows * detector.columns; ++cell) {
            sum += plainCell(scan.views[0], scan.shapes.data(), work.shapeCount(), detector.subsamples,
                             cell % detector.columns, cell / detector.columns);
        }
        benchmark::DoNotOptimize(sum);
    }
    state.SetLabel(fmt::format("sum {:.6e}", sum));
}

#ifdef WITH_CUDA
/// The plain kernel's set-up is not timed.
void timePlainOnCuda(benchmark::State& state, const Work& work) {
    gpu::device::DeviceImages<float> images(work.detector, work.viewCount(), 0);
    const PlainScan<float> scan(work.model.solids, work.poses, work.detector);
    gpu::device::DeviceArray<PlainRays<float>> views;
    gpu::device::DeviceArray<PlainShape<float>> shapes;
    views.upload(scan.views, images.stream());
    shapes.upload(scan.shapes, images.stream());
    while (state.KeepRunning()) {
        launchPlain(views.get(), work.viewCount(), shapes.get(), work.shapeCount(), work.detector, images.view(0),
                    images.stream());
        images.stream().finish("run the plain kernel");
    }
    state.SetLabel(fmt::format("sum {:.6e}", images.statistics({}).sum));
}

void timeMemset(benchmark::State& state, const Work& work) {
    gpu::device::DeviceImages<float> images(work.detector, work.viewCount(), 0);
    while (state.KeepRunning()) images.fillWithNan();
}
#endif

void addCudaBenchmarks([[maybe_unused]] const std::string& name, [[maybe_unused]] const Work& work) {
#ifdef WITH_CUDA
    add(name + "/tuned", timeProjector, work, app::BackendOptions{app::Backend::Cuda});
    add(name + "/plain", timePlainOnCuda, work);
    add(name + "/reference", timeProjector, work, app::BackendOptions{app::Backend::Cuda, gpu::Precision::Double});
    add(name + "/cudaMemset", timeMemset, work);
#endif
}

/// In the widest instruction set, and in AVX2 too if that is another.
void addCpuBenchmarks(const std::string& name, const Work& work) {
    const app::BackendOptions one{app::Backend::Cpu, gpu::Precision::Single, 1};
    const app::BackendOptions two{app::Backend::Cpu, gpu::Precision::Single, 2};
    add(name + "/tuned", timeProjector, work, one);
    add(name + "/2 threads", timeProjector, work, two);
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) add(name + "/AVX2", timeWithAvx2, work, one);
}

std::vector<std::pair<std::string, app::Scene>> timedScenes() {
    std::vector<std::pair<std::string, app::Scene>> scenes = test::spectralScenes();
    for (const auto& [title, scene] : test::everydayScenes()) scenes.emplace_back(title, scene);
    return scenes;
}

void addBenchmarks() {
    const Work head(app::loadScene("preset:head"), "60");
    const app::Scene helix = app::loadScene("preset:triple-helix");
    std::vector heavy{std::pair("300 mixed shapes, replace", Work(test::mixedShapes(), "60")),
                      std::pair("150,000 spheres", Work(test::smallSpheres(), "60"))};
    if (auto forbild = test::forbildHead()) {
        heavy.emplace_back("FORBILD head", Work(*forbild, "60"));
        forbild->scanner.detector.subsamples = 10;
        heavy.emplace_back("FORBILD head, 10 x 10", Work(*forbild, "60"));
    } else {
        fmt::print("The FORBILD head is skipped, because PHANTOMSCOPE_FORBILD_HEAD names no file.\n");
    }
    if (const std::string why = app::chooseProjector({}).whyNotCuda; why.empty()) {
        addCudaBenchmarks("cuda/head, one view", head);
        addCudaBenchmarks("cuda/triple-helix, 1440 views", Work(helix, ":"));
        for (const auto& [title, work] : heavy) {
            add(fmt::format("cuda/{}/tuned", title), timeProjector, work, app::BackendOptions{app::Backend::Cuda});
            add(fmt::format("cuda/{}/solids sent", title), timeWithSolidsSent, work);
        }
        add("cuda/150,000 spheres/one edited", timeEditOfOneSolid, Work(test::smallSpheres(), "60"));
        for (const auto& [title, scene] : timedScenes()) {
            const app::BackendOptions cuda{app::Backend::Cuda};
            add(fmt::format("cuda/{}/tuned", title), timeProjector, Work(scene, "60"), cuda);
            add(fmt::format("cuda/{}/100 views", title), timeProjector, Work(scene, "0:700:7"), cuda);
        }
        addReconstructionOnCuda();
        addScalingBenchmarks("cuda", {app::Backend::Cuda});
        addExportBenchmarks();
        addLargestInputs();
    } else {
        fmt::print("The CUDA benchmarks are skipped, because {}.\n", why);
    }
    addCpuBenchmarks("cpu/head", head);
    for (const auto& [title, scene] : timedScenes()) addCpuBenchmarks(fmt::format("cpu/{}", title), Work(scene, "60"));
    for (const auto& [title, work] : heavy) addCpuBenchmarks(fmt::format("cpu/{}", title), work);
    const Work centred(helix, "240");
    const std::string name = "cpu/triple-helix, view 240";
    addCpuBenchmarks(name, centred);
    add(name + "/plain", timePlainOnCpu, centred);
    add(name + "/reference", timeProjector, centred, app::BackendOptions{app::Backend::Cpu, gpu::Precision::Double, 1});
    addReconstructionOnCpu();
    addScalingBenchmarks("cpu", {app::Backend::Cpu, gpu::Precision::Single, 1});
}

/// One line for each benchmark: its median, and that as a multiple of the tuned projector's on the same work.
class RatioReporter final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        PrintBasicContext(&GetOutputStream(), context);
        fmt::print("\n{:<56}{:>12}{:>10}\n", "median of 5", "ms", "× tuned");
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name != "median" && run.repetitions > 1) continue;
            const std::string& name = run.run_name.function_name;
            const std::string work = name.substr(0, name.rfind('/'));
            const double milliseconds = run.GetAdjustedRealTime();
            if (name.ends_with("/tuned")) tuned_[work] = milliseconds;
            fmt::print("{:<56}{:>12.4f}{:>10}  {}\n", name, milliseconds,
                       tuned_.contains(work) ? fmt::format("{:.2f}", milliseconds / tuned_[work]) : "",
                       run.report_label);
            std::fflush(stdout);
        }
    }

private:
    std::map<std::string, double> tuned_;
};

}  // namespace
}  // namespace phantomscope::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    try {
        phantomscope::bench::addBenchmarks();
        phantomscope::bench::RatioReporter reporter;
        benchmark::RunSpecifiedBenchmarks(&reporter);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 3;
    }
}
