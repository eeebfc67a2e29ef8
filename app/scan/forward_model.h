// The forward model, which takes a scene and some views to the images that the detector reports. Export, the live
// picture, the sinogram, reconstruction, `compare` and lessons all get their images from `simulateViews`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "app/scene/scene_model.h"
#include "gpu/math/exposure.h"
#include "gpu/projector.h"

namespace phantomscope::app {

enum class Quantity : std::uint8_t { LineIntegral, Transmission };

/// The phantom and the exposure in the form that a projector takes. Copies share the model.
struct CompiledScene {
    std::shared_ptr<const gpu::Model> model;
    gpu::Exposure exposure;
    std::vector<Pair> spotMm;  ///< From `focalSpotOf`. Empty for a point source.

    bool operator==(const CompiledScene&) const = default;
};

/// Where the source and the detector stand in one view.
struct PosedView {
    gpu::Pose pose{};
    double number =
        0;  ///< The view's number in its scan, which selects its noise and its motion. It may be fractional.
};

std::shared_ptr<const gpu::Model> sharedModelOf(const Scene& scene);
gpu::Exposure exposureOf(const Scene& scene, Quantity quantity = Quantity::LineIntegral);

/// The value that dead cells have in images of line integrals, if there may be any. It would swamp a range or a peak.
std::optional<double> valueOfDeadCells(const gpu::Exposure& exposure);

/// The points of the focal spot, as offsets of the source along the detector's right and up. None for a point.
std::vector<Pair> focalSpotOf(const Scanner& scanner);
/// One pose for each of those points, or the pose itself if there are none.
std::vector<gpu::Pose> posesOverSpot(const gpu::Pose& pose, std::span<const Pair> spotMm);

/// Projects the phantom, as it stands in each view, from each point of the focal spot. It takes the mean, which with a
/// spectrum is one of intensities, and then applies the exposure. `images` come from the projector's `allocate`, which
/// sets the detector's cells, and hold one image for each view. Throws Cancelled when `stop` says so.
void simulateViews(const CompiledScene& scene, std::span<const PosedView> views, gpu::Projector& projector,
                   gpu::Images& images, const gpu::StopCheck& stop);

}  // namespace phantomscope::app
