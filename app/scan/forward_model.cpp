#include "app/scan/forward_model.h"

#include <algorithm>
#include <vector>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {

std::shared_ptr<const gpu::Model> sharedModelOf(const Phantom& phantom) {
    return std::make_shared<const gpu::Model>(modelOf(phantom));
}

gpu::Exposure exposureOf(const Exposure& exposure, Quantity quantity) {
    return {exposure.attenuationPerMm, exposure.photons, static_cast<std::uint64_t>(exposure.seed),
            quantity == Quantity::Transmission};
}

void simulateViews(const CompiledScene& scene, std::span<const PosedView> views, gpu::Projector& projector,
                   gpu::Images& images, const gpu::StopCheck& stop) {
    std::vector<gpu::Pose> poses(views.size());
    std::ranges::transform(views, poses.begin(), &PosedView::pose);
    projector.useModel(scene.model);
    projector.project(poses, images, stop);
    if (!scene.exposure.changesCells()) return;

    std::vector<double> numbers(views.size());
    std::ranges::transform(views, numbers.begin(), &PosedView::number);
    images.expose(scene.exposure, numbers);
}

}  // namespace phantomscope::app
