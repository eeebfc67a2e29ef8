#include "app/shapes/blank_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/math/shadow.h"

namespace phantomscope::app {

std::string explainBlankView(const Scene& scene, const ScanPosition& position, const gpu::Pose& pose) {
    if (scene.phantom.shapes.empty()) return "The phantom has no shapes. Add one, or open a preset.";
    std::vector<gpu::Solid> solids = modelOf(scene.phantom).solids;
    if (solids.empty()) return "Every shape is switched off. Tick one in the list of shapes.";
    std::erase_if(solids, [](const gpu::Solid& solid) { return solid.density == 0; });
    if (solids.empty()) return "Every shape that is switched on has a density of 0.";

    const gpu::Detector detector = detectorOf(scene.scanner);
    const gpu::ViewFrame frame = gpu::frameOf(pose, detector);
    const auto inBeam = [&](const gpu::Solid& solid) { return !gpu::shadowOf(solid, frame, detector).box.empty(); };
    if (std::ranges::any_of(solids, inBeam)) {
        return "Every ray sums to 0: the densities cancel, or the shapes are clipped away, or slip between or past the "
               "rays.";
    }

    // With unlimited rows, the beam would meet whatever is only too high or too low.
    gpu::Detector tall = detector;
    tall.cellHeightMm = (frame.parallel ? 1e8 : 50 * glm::length(frame.middle)) / tall.rows;
    const gpu::ViewFrame tallFrame = gpu::frameOf(pose, tall);
    const auto allOffInHeight = [&](double sign) {
        return std::ranges::all_of(solids, [&](const gpu::Solid& solid) {
            return sign * (solid.centerMm.z - position.heightMm) > 0 &&
                   !gpu::shadowOf(solid, tallFrame, tall).box.empty();
        });
    };
    const bool below = allOffInHeight(1);
    const Detector& placed = scene.scanner.detector;
    const bool level =
        scene.scanner.trajectory.poses.empty() && placed.offsetMm[1] == 0 && placed.rotationDeg == Triple{};
    if (level && (below || allOffInHeight(-1))) {
        return fmt::format("The source is at z = {:.1f} mm, so the beam passes {} every shape. {}", position.heightMm,
                           below ? "below" : "above",
                           isHelix(scene.scanner.trajectory) ? "Move along the helix with the angle slider."
                                                             : "Change the start height, or move the shapes.");
    }
    return "No shape is in the beam at this angle. Turn the gantry, or move the shapes toward the axis.";
}

}  // namespace phantomscope::app
