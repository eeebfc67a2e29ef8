#include "app/jobs/doctor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/formats/scene_file.h"
#include "app/scene/scan_geometry.h"
#include "gpu/reference/reference.h"

namespace phantomscope::app {
namespace {

/// Odd sizes leave part of a tile and of a vector empty.
constexpr gpu::Detector testDetector{161, 129, 1.5, 1.5, 3};

struct Trial {
    std::vector<gpu::Solid> solids;
    std::vector<gpu::Pose> poses;
    std::vector<std::vector<double>> expected;  ///< [view][cell]
};

Trial makeTrial() {
    Scene scene = loadScene("preset:head");
    // The head takes the shortcuts. A source inside the head, and a hair, take the per-ray path.
    scene.phantom.shapes.push_back({.density = 50, .halfAxesMm = {90, 0.1, 0.1}, .rotationDeg = {0, 40, 25}});
    Trial trial{solidsOf(scene.phantom), {poseOf(scene.scanner, {37, 5})}};
    scene.scanner.sourceToAxisMm = 40;
    trial.poses.push_back(poseOf(scene.scanner, {200, -10}));
    for (const gpu::Pose& pose : trial.poses) {
        std::vector<double>& cells = trial.expected.emplace_back();
        for (int row = 0; row < testDetector.rows; ++row) {
            for (int column = 0; column < testDetector.columns; ++column) {
                cells.push_back(gpu::reference::cellValue(trial.solids.data(), static_cast<int>(trial.solids.size()),
                                                          pose, testDetector, column, row));
            }
        }
    }
    return trial;
}

/// The reference is compiled too, so it answers to a closed form: a ray that passes 30 mm from the centre of a
/// ball of radius 50 mm runs 80 mm inside it.
bool referenceIsSound() {
    const gpu::Solid ball = solidOf({.centerMm = {0, 18, 24}, .halfAxesMm = {50, 50, 50}, .rotationDeg = {10, 20, 30}});
    const double chordMm = gpu::reference::cellValue(&ball, 1, poseOf({}, {}), {1, 1, 1, 1, 1}, 0, 0);
    return std::abs(chordMm - 80) < 1e-9;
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
    static const Trial trial = makeTrial();
    const auto images = projector.allocate(testDetector, static_cast<int>(trial.poses.size()));
    images->fillWithNan();
    projector.setSolids(trial.solids);
    projector.project(trial.poses, *images, {});

    BackendCheck check{.precision = projector.precision()};
    check.bound = check.precision == gpu::Precision::Single ? 1e-4 : 1e-9;
    const auto compare = [&](auto cells) {
        auto cell = cells.begin();
        for (const std::vector<double>& view : trial.expected) {
            const double peak = std::ranges::max(view);
            for (const double expected : view) {
                const double error = std::abs(*cell++ - expected) / peak;
                if (std::isfinite(error)) {
                    check.maxError = std::max(check.maxError, error);
                } else {
                    ++check.notFinite;
                }
            }
        }
    };
    std::visit(compare, images->onHost());

    check.verdict = Verdict::Failed;
    if (!referenceIsSound()) {
        check.detail = "the reference itself misses a closed-form chord, so this build is faulty";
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
