#include "app/cli/commands.h"

#include <nlohmann/json.hpp>

#include "app/cli/progress_bar.h"
#include "app/errors.h"
#include "app/formats/presets.h"
#include "app/formats/scene_file.h"
#include "app/formats/scene_overrides.h"
#include "app/jobs/doctor.h"
#include "app/jobs/export.h"

namespace phantomscope::app::cli {
namespace {

using Report = nlohmann::ordered_json;

void print(const Options& options, const Report& report, std::string_view text) {
    // A file's name need not be UTF-8, and JSON must be.
    fmt::print("{}", options.json ? report.dump(-1, ' ', false, Report::error_handler_t::replace) + "\n" : text);
}

Report orNull(const std::string& text) {
    return text.empty() ? Report() : Report(text);
}

/// The scene and views that the flags ask for.
class Request {
public:
    explicit Request(const Options& options)
        : scene_(withOverrides(loadScene(options.scene), options.overrides)),
          views_(options.angleDeg ? selectAngle(scene_.scanner.trajectory, *options.angleDeg)
                                  : selectViews(scene_.scanner.trajectory, options.views)),
          quantity_(options.quantity) {}

    Scan scan() const { return {scene_, views_, quantity_}; }

    /// The keys that open each report.
    Report describe(const gpu::Projector& projector) const {
        return {{"views", views_.size()},
                {"rows", scene_.scanner.detector.rows},
                {"columns", scene_.scanner.detector.columns},
                {"quantity", quantity_ == Quantity::LineIntegral ? "line-integral" : "transmission"},
                {"backend", projector.onDevice() ? "cuda" : "cpu"},
                {"precision", nameOf(projector.precision())}};
    }

private:
    Scene scene_;
    ViewSelection views_;
    Quantity quantity_;
};

std::unique_ptr<gpu::Projector> openProjector(const Options& options) {
    ChosenProjector chosen = chooseProjector(options.backend);
    if (!chosen.whyNotCuda.empty()) fmt::print(stderr, "note: using the CPU, because {}\n", chosen.whyNotCuda);
    return std::move(chosen.projector);
}

JobControl controlOf(const Options& options, ProgressBar& bar) {
    return {[&bar](std::size_t done, std::size_t total) { bar.show(done, total); }, options.interrupted};
}

}  // namespace

ExitCode listPresets(const Options& options) {
    Report list = Report::array();
    std::string text;
    for (const Preset& preset : presets()) {
        list.push_back({{"name", preset.name}, {"description", preset.description()}});
        text += fmt::format("{:<24}{}\n", preset.name, preset.description());
    }
    print(options, {{"presets", list}}, text);
    return Done;
}

ExitCode doctor(const Options& options) {
    const DoctorReport result = runDoctor(options.backend);
    Report checks = Report::array();
    for (const BackendCheck& check : result.checks) {
        const bool compared = check.bound > 0;
        checks.push_back({{"backend", check.backend},
                          {"precision", nameOf(check.precision)},
                          {"result", nameOf(check.verdict)},
                          {"max_error", compared ? Report(check.maxError) : Report()},
                          {"bound", compared ? Report(check.bound) : Report()},
                          {"not_finite", compared ? Report(check.notFinite) : Report()},
                          {"message", check.detail}});
    }
    print(options,
          {{"passed", result.passed()},
           {"version", PHANTOMSCOPE_VERSION},
           {"build", result.build},
           {"cuda_toolkit", orNull(result.cuda.toolkitVersion)},
           {"cuda_architectures", orNull(result.cuda.architectures)},
           {"cuda_driver", orNull(result.cuda.driverVersion)},
           {"gpus", result.cuda.devices},
           {"simd_target", result.simdTarget},
           {"checks", checks}},
          result.text());
    return result.passed() ? Done : CheckFailed;
}

ExitCode project(const Options& options) {
    const Request request(options);
    const Scan scan = request.scan();
    const ExportPlan plan = planExport(scan, options.output, options.backend.precision);
    if (const auto existing = plan.existingFiles(); !existing.empty() && !options.force) {
        throw InputError("{:?} already exists; add --force to replace it", existing.front().string());
    }
    const auto projector = openProjector(options);
    ProgressBar bar;
    const auto [window, note] = runExport(scan, plan, *projector, controlOf(options, bar));
    bar.clear();
    if (!note.empty()) fmt::print(stderr, "note: {}\n", note);

    Report report = request.describe(*projector);
    for (const auto& file : plan.files) report["files"].push_back(file.string());
    std::string text = fmt::format("Wrote {} view{} of {} columns × {} rows to {:?}", scan.views.size(),
                                   scan.views.size() == 1 ? "" : "s", scan.scene.scanner.detector.columns,
                                   scan.scene.scanner.detector.rows, plan.files.front().string());
    if (plan.files.size() > 1) text += fmt::format(" … {:?}", plan.files.back().string());
    text += fmt::format(" ({})\n", projector->description());
    if (window) {
        report["grey_window"] = {window->black, window->white};
        text += fmt::format("Black is {:.7g} and white is {:.7g}\n", window->black, window->white);
    }
    print(options, report, text);
    return Done;
}

ExitCode stats(const Options& options) {
    if (!options.scene.starts_with(presetPrefix) && findStackFormat(options.scene) != nullptr) {
        throw InputError("{:?} is named as a stack of projections, which this version does not read; give its scene",
                         options.scene);
    }
    const Request request(options);
    const auto projector = openProjector(options);
    ProgressBar bar;
    const gpu::Statistics total = statisticsOf(request.scan(), options.filter, *projector, controlOf(options, bar));
    bar.clear();

    const auto ifAnyFinite = [&](double value) { return total.finite() > 0 ? Report(value) : Report(); };
    const Report figures{{"min", ifAnyFinite(total.min)},
                         {"max", ifAnyFinite(total.max)},
                         {"mean", ifAnyFinite(total.mean())},
                         {"sum", total.sum},
                         {"not_finite", total.notFinite},
                         {"count", total.count},
                         {"cells", total.cells}};
    Report report = request.describe(*projector);
    report.update(figures);
    std::string text;
    for (const auto& figure : figures.items()) text += fmt::format("{:<12}{}\n", figure.key(), figure.value().dump());
    print(options, report, text);
    return Done;
}

}  // namespace phantomscope::app::cli
