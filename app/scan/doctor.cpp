#include "app/scan/doctor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/io/import.h"
#include "app/scan/forward_model.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_types.h"
#include "gpu/reference/spectral_reference.h"

namespace phantomscope::app {
namespace {

struct Trial {
    CompiledScene scene;
    PosedView view;
    gpu::Detector detector;
    std::vector<double> expected;
};

Trial trialOf(const Scene& scene, const ScanPosition& position) {
    Trial trial{{sharedModelOf(scene), exposureOf(scene), focalSpotOf(scene.scanner)},
                {poseOf(scene.scanner, position), position.view},
                detectorOf(scene.scanner)};
    const gpu::Model model = gpu::inView(*trial.scene.model, position.view);
    const gpu::reference::PackedEnergies packed(model.spectrum.get());
    const gpu::reference::Energies energies = packed.view(packed.numbers().data(), gpu::Moment::Signal);
    const gpu::Exposure& exposure = trial.scene.exposure;
    const std::vector<gpu::Pose> poses = posesOverSpot(trial.view.pose, trial.scene.spotMm);
    const auto share = 1 / static_cast<double>(poses.size());
    const int columns = trial.detector.columns;
    for (int cell = 0; cell < columns * trial.detector.rows; ++cell) {
        double mean = 0;
        for (const gpu::Pose& pose : poses) {
            const double value =
                gpu::reference::cellValue(model.view(), energies, pose, trial.detector, cell % columns, cell / columns);
            mean += share * (model.spectrum ? exposure.law.transmissionOf(value) : value);
        }
        if (model.spectrum) mean = exposure.law.lineIntegralOf(1, mean);
        trial.expected.push_back(gpu::exposed({mean, mean}, exposure, exposure.law, 0, cell));
    }
    return trial;
}

/// A tube's beam through tissues, a moving bead of iodine, and a pin that crosses the skull.
Trial spectralTrial() {
    Scene scene = loadScene("preset:head-tissues");
    scene.scanner.detector = {45, 37, {5, 5}, 2};
    scene.scanner.focalSpotMm = {3, 0};
    scene.scanner.focalSamples = 2;
    Shapes& shapes = scene.phantom.shapes;
    shapes.push_back({.density = 0.05, .halfAxesMm = {12, 12, 12}, .material = "I", .motion = {{0, 9, 30}}});
    shapes.push_back({"", ShapeType::Cylinder, true, 4.5, {0, 70, -20}, {4, 4, 30}, {80, 0, 0}, 0, {}, "titanium"});
    return trialOf(scene, {30, 0, 60});
}

std::vector<Trial> makeTrials() {
    Scene scene = loadScene("preset:head");
    // Odd sizes leave part of a tile and of a vector empty.
    scene.scanner.detector = {161, 129, {1.5, 1.5}, 3};
    // The head takes the shortcuts. A hair, the other kinds, and a source inside the head take the per-ray path.
    std::vector<Shape>& shapes = scene.phantom.shapes;
    shapes.push_back({.density = 50, .halfAxesMm = {90, 0.1, 0.1}, .rotationDeg = {0, 40, 25}});
    for (const ShapeType type : shapeTypes) {
        if (type == ShapeType::Ellipsoid) continue;
        const double place = 25.0 * static_cast<int>(type) - 50;
        shapes.push_back({"", type, true, 0.3, {0, place, place}, {20, 15, 25}, {10, place, 30}, 0.2, {{1, 2, 3, 9}}});
    }
    std::vector trials{trialOf(scene, {37, 5})};
    scene.scanner.detector = {61, 45, {4, 4}, 2, {}, {}, 300};
    scene.scanner.sourceToAxisMm = 40;
    scene.scanner.focalSpotMm = {2, 0};
    scene.exposure.gainSpread = 0.02;
    trials.push_back(trialOf(scene, {200, -10}));
    scene.phantom.overlap = Overlap::Replace;
    scene.scanner.beam = Beam::Parallel;
    trials.push_back(trialOf(scene, {110, 0}));
    trials.push_back(spectralTrial());
    return trials;
}

/// The reference is compiled too, so it answers to a closed form: a ray that passes 30 mm from the centre of a
/// ball of radius 50 mm runs 80 mm inside it.
bool referenceIsSound() {
    const gpu::Solid ball = solidOf({.centerMm = {0, 18, 24}, .halfAxesMm = {50, 50, 50}, .rotationDeg = {10, 20, 30}});
    const double chordMm = gpu::reference::cellValue({&ball, 1}, poseOf({}, {}), {1, 1, 1, 1, 1}, 0, 0);
    // By NIST's tables, water has 0.2059 cm²/g at 60 keV.
    return std::abs(chordMm - 80) < 1e-9 && std::abs(massAttenuation(waterComposition(), 60) - 0.2059) < 2e-4;
}

BackendCheck checkBackend(const BackendOptions& options, bool optional) {
    BackendCheck check{.precision = options.precision, .verdict = Verdict::Failed};
    try {
        check = checkProjector(*chooseProjector(options).projector);
    } catch (const gpu::NoGpu& error) {
        if (optional) check.verdict = Verdict::Skipped;
        check.detail = error.what();
    } catch (const gpu::GpuError& error) {
        check.detail = error.what();
    }
    check.backend = options.backend == Backend::Cuda ? "cuda" : "cpu";
    return check;
}

}  // namespace

std::string_view nameOf(Verdict verdict) {
    return verdict == Verdict::Passed ? "passed" : verdict == Verdict::Failed ? "failed" : "skipped";
}

std::string_view nameOf(gpu::Precision precision) {
    return precision == gpu::Precision::Single ? "single" : "double";
}

BackendCheck checkProjector(gpu::Projector& projector) {
    static const std::vector<Trial> trials = makeTrials();
    BackendCheck check{.precision = projector.precision()};
    check.bound = check.precision == gpu::Precision::Single ? 1e-4 : 1e-9;
    for (const Trial& trial : trials) {
        const auto images = projector.allocate(trial.detector, 1);
        images->fillWithNan();
        simulateViews(trial.scene, {&trial.view, 1}, projector, *images, {});
        const std::vector<double> cells = images->read({0, trial.detector.columns, 0, trial.detector.rows});
        const double peak = std::ranges::max(trial.expected);
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const double error = std::abs(cells[cell] - trial.expected[cell]) / peak;
            if (std::isfinite(error)) {
                check.maxError = std::max(check.maxError, error);
            } else {
                ++check.notFinite;
            }
        }
    }

    check.verdict = Verdict::Failed;
    if (!referenceIsSound()) {
        check.detail =
            "the reference itself misses a closed-form chord or NIST's value for water, so this build is faulty";
    } else if (check.notFinite > 0) {
        check.detail =
            fmt::format("{}: {} cells are unwritten or not finite", projector.description(), check.notFinite);
    } else {
        if (check.maxError <= check.bound) check.verdict = Verdict::Passed;
        check.detail = fmt::format("{}: largest error {:.1e} of the peak, bound {:.0e}", projector.description(),
                                   check.maxError, check.bound);
    }
    return check;
}

DoctorReport runDoctor(const BackendOptions& options) {
#ifdef NDEBUG
    const std::string_view buildType = "optimised";
#else
    const std::string_view buildType = "debug";
#endif
    DoctorReport report{fmt::format("{}, compiler {}", buildType, __VERSION__), gpu::cudaInventory(),
                        gpu::simdTarget()};
    for (const Backend backend : {Backend::Cuda, Backend::Cpu}) {
        if (options.backend != Backend::Auto && options.backend != backend) continue;
        for (const gpu::Precision precision : {gpu::Precision::Single, gpu::Precision::Double}) {
            report.checks.push_back(
                checkBackend({backend, precision, options.threads, options.device}, options.backend == Backend::Auto));
        }
    }
    return report;
}

bool DoctorReport::passed() const {
    return std::ranges::count(checks, Verdict::Failed, &BackendCheck::verdict) == 0;
}

std::string DoctorReport::text() const {
    std::string lines;
    const auto add = [&](std::string_view label, std::string_view value) {
        lines += fmt::format("{:<14}{}\n", label, value);
    };
    add("Phantomscope", fmt::format("{} ({})", PHANTOMSCOPE_VERSION, build));
    add("CUDA", cuda.toolkitVersion.empty()
                    ? "not in this build"
                    : fmt::format("{}, for architectures {}", cuda.toolkitVersion, cuda.architectures));
    if (!cuda.toolkitVersion.empty()) {
        add("Driver", cuda.driverVersion.empty() ? "none" : "runs CUDA " + cuda.driverVersion);
    }
    for (std::size_t index = 0; index < cuda.devices.size(); ++index) {
        add(fmt::format("GPU {}", index), cuda.devices[index]);
    }
    add("SIMD", simdTarget);
    lines += '\n';
    for (const BackendCheck& check : checks) {
        add(fmt::format("{} {}", check.backend, nameOf(check.precision)),
            fmt::format("{:<9}{}", nameOf(check.verdict), check.detail));
    }
    return lines + (passed() ? "\nEvery back end that could run agrees with the reference.\n"
                             : "\nA check failed. Do not rely on that back end.\n");
}

}  // namespace phantomscope::app
