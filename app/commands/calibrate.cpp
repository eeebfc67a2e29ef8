#include "app/commands/calibrate.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/base/atomic_file.h"
#include "app/base/errors.h"
#include "app/base/spelling.h"
#include "app/commands/compare.h"
#include "app/commands/compared_stack.h"
#include "app/io/scene/scene_file.h"

namespace phantomscope::app {
namespace {

void checkSceneOutput(const Request& request) {
    checkOutputPath(request.output);
    if (lowerCase(std::filesystem::path(request.output).extension().string()) != ".json")
        throw InputError("cannot write {:?}: the fitted scene is a scene file, whose name ends in .json",
                         request.output);
    if (!isNameTaken(request.output)) return;
    checkSparesInputs({request.output}, request.filesRead);
    requireForce(request, request.output);
}

}  // namespace

Calibration runCalibration(const Request& request, const CalibrationOptions& options, FallbackProjector& projector,
                           const JobControl& control) {
    Scene scene = sceneOf(request);
    const ViewSelection views = selectViews(scene.scanner.trajectory, request.views);
    const std::shared_ptr<ViewSource> source = openLineIntegrals(scene, views, options.stack, options.values, request);
    if (!request.output.empty()) checkSceneOutput(request);
    Calibration result = projector.run(
        [&](gpu::Projector& chosen) { return calibrate(scene, views, *source, options.perView, chosen, control); });
    const std::string text =
        located([] { return "no scene can hold the fitted scanner"; }, [&] { return checkedSceneText(result.scene); });
    if (request.output.empty()) return result;
    AtomicFile file(request.output);
    file.write(text);
    gpu::throwIfStopped(request.interrupted);
    file.commit(request.force ? Replaceable{file.name()} : Replaceable());
    return result;
}

std::string tableOf(const Calibration& calibration) {
    std::string text;
    if (!calibration.values.empty()) text = fmt::format("{:<24}{:>9}{:>12}\n", "", "given", "fitted");
    for (const FittedValue& fitted : calibration.values) {
        const std::string_view field = std::string_view(fitted.field).substr(fitted.field.find('.') + 1);
        text += fmt::format("{:<24}{:>9.6g}", field, fitted.given);
        if (!fitted.uncertainty) {
            text += "  these views cannot determine it\n";
            continue;
        }
        const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(*fitted.uncertainty + 1e-9))), 0, 5);
        // A value that rounds to nothing has no sign.
        const double shown = std::abs(fitted.value) < 0.5 * std::pow(10.0, -decimals) ? 0 : fitted.value;
        text += fmt::format("{:>12.{}f} ± {:.{}f}\n", shown, decimals, *fitted.uncertainty, decimals);
    }
    if (const std::size_t poses = calibration.scene.scanner.trajectory.poses.size(); poses > 0)
        text += fmt::format("The fitted scene has a list of {} poses\n", poses);
    if (calibration.phantomShiftMm != Triple{}) {
        text += fmt::format("Every shape is moved by ({:.4g}) mm, to where the phantom stood\n",
                            fmt::join(calibration.phantomShiftMm, ", "));
    }
    return text;
}

Report reportOn(const Calibration& calibration, const Request& request, const gpu::Projector& projector,
                const Wording& wording) {
    Report report{{"values", Report::array()},
                  {"undetermined", Report::array()},
                  {"phantom_shift_mm", calibration.phantomShiftMm},
                  {"value_scale", calibration.valueScale},
                  {"value_offset", calibration.valueOffset},
                  {"max_error", calibration.before.max},
                  {"rms_error", calibration.before.rms},
                  {"max_error_left", calibration.after.max},
                  {"rms_error_left", calibration.after.rms},
                  {"causes", reportOn(calibration.left, wording)}};
    for (const FittedValue& fitted : calibration.values) {
        report["values"].push_back({{"field", fitted.field},
                                    {"given", fitted.given},
                                    {"value", fitted.value},
                                    {"uncertainty", fitted.uncertainty ? Report(*fitted.uncertainty) : Report()}});
        if (!fitted.uncertainty) report["undetermined"].push_back(fitted.field);
    }
    report.update(describe(projector));
    if (!request.output.empty()) report["files"] = Report::array({request.output});
    return report;
}

}  // namespace phantomscope::app
