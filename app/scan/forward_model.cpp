#include "app/scan/forward_model.h"

#include <algorithm>
#include <vector>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {
namespace {

gpu::Pose withSourceMoved(gpu::Pose pose, const Pair& offsetMm) {
    pose.sourceMm += offsetMm[0] * pose.right + offsetMm[1] * pose.up;
    return pose;
}

}  // namespace

std::shared_ptr<const gpu::Model> sharedModelOf(const Phantom& phantom) {
    return std::make_shared<const gpu::Model>(modelOf(phantom));
}

gpu::Exposure exposureOf(const Exposure& exposure, Quantity quantity) {
    return {.attenuationPerMm = exposure.attenuationPerMm,
            .photons = exposure.photons,
            .seed = static_cast<std::uint64_t>(exposure.seed),
            .transmission = quantity == Quantity::Transmission,
            .electronicNoise = exposure.electronicNoise,
            .gainSpread = exposure.gainSpread,
            .deadShare = exposure.deadCells};
}

std::optional<double> valueOfDeadCells(const gpu::Exposure& exposure) {
    // A gain far below the mean becomes 0 too.
    if (exposure.transmission || (exposure.deadShare == 0 && exposure.gainSpread == 0)) return std::nullopt;
    // A little less, since the card may round the logarithm the other way.
    return std::clamp(gpu::lineIntegralOfNothing(exposure) * (1 - 1e-6), -1e38, 1e38);
}

std::vector<Pair> focalSpotOf(const Scanner& scanner) {
    const auto [widthMm, heightMm] = scanner.focalSpotMm;
    // Along a side of no length, all the points would be the same.
    const int across = widthMm > 0 ? scanner.focalSamples : 1;
    const int upward = heightMm > 0 ? scanner.focalSamples : 1;
    std::vector<Pair> points;
    if (scanner.beam != Beam::Cone || across * upward == 1) return points;
    for (int row = 0; row < upward; ++row) {
        for (int column = 0; column < across; ++column)
            points.push_back({((column + 0.5) / across - 0.5) * widthMm, ((row + 0.5) / upward - 0.5) * heightMm});
    }
    return points;
}

std::vector<gpu::Pose> posesOverSpot(const gpu::Pose& pose, std::span<const Pair> spotMm) {
    std::vector<gpu::Pose> poses;
    for (const Pair& offsetMm : spotMm) poses.push_back(withSourceMoved(pose, offsetMm));
    return poses.empty() ? std::vector{pose} : poses;
}

void simulateViews(const CompiledScene& scene, std::span<const PosedView> views, gpu::Projector& projector,
                   gpu::Images& images, const gpu::StopCheck& stop) {
    std::vector<gpu::Pose> poses(views.size());
    std::ranges::transform(views, poses.begin(), &PosedView::pose);
    projector.useModel(scene.model);
    if (scene.spotMm.empty()) projector.project(poses, images, stop);
    for (std::size_t point = 0; point < scene.spotMm.size(); ++point) {
        for (std::size_t view = 0; view < views.size(); ++view)
            poses[view] = withSourceMoved(views[view].pose, scene.spotMm[point]);
        gpu::Images& target = point == 0 ? images : projector.spareFor(images);
        projector.project(poses, target, stop);
        if (point > 0) images.blend(target, 1.0 / static_cast<double>(point + 1));
    }
    if (!scene.exposure.changesCells()) return;

    std::vector<double> numbers(views.size());
    std::ranges::transform(views, numbers.begin(), &PosedView::number);
    images.expose(scene.exposure, numbers);
}

}  // namespace phantomscope::app
