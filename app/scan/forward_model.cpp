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

/// Fills the images with one moment, from one point of the focal spot.
void projectFrom(const Pair& offsetMm, const CompiledScene& scene, std::span<const PosedView> views, gpu::Moment moment,
                 gpu::Projector& projector, gpu::Images& images, const gpu::StopCheck& stop) {
    std::vector<gpu::Pose> poses;
    for (const PosedView& view : views) poses.push_back(withSourceMoved(view.pose, offsetMm));
    if (scene.model->motions.empty()) {
        projector.useModel(scene.model);
        return projector.project(poses, images, stop, 0, moment);
    }
    for (std::size_t view = 0; view < views.size(); ++view) {
        projector.setModel(gpu::inView(*scene.model, views[view].number));
        projector.project({&poses[view], 1}, images, stop, view, moment);
    }
}

void projectOverSpot(const CompiledScene& scene, std::span<const PosedView> views, gpu::Moment moment,
                     gpu::Projector& projector, gpu::Images& images, const gpu::StopCheck& stop) {
    projectFrom(scene.spotMm.empty() ? Pair{} : scene.spotMm.front(), scene, views, moment, projector, images, stop);
    const gpu::Spectrum* spectrum = scene.model->spectrum.get();
    for (std::size_t point = 1; point < scene.spotMm.size(); ++point) {
        gpu::Images& next = projector.spareFor(images, gpu::Projector::Spare::SpotPoint);
        projectFrom(scene.spotMm[point], scene, views, moment, projector, next, stop);
        images.blend(next, 1.0 / static_cast<double>(point + 1), spectrum == nullptr ? nullptr : &spectrum->law);
    }
}

}  // namespace

std::shared_ptr<const gpu::Model> sharedModelOf(const Scene& scene) {
    return std::make_shared<const gpu::Model>(modelOf(scene));
}

gpu::Exposure exposureOf(const Scene& scene, Quantity quantity) {
    const Exposure& exposure = scene.exposure;
    const std::shared_ptr<const XRayBeam> beam = beamOf(scene);
    return {{.photons = exposure.photons,
             .seed = static_cast<std::uint64_t>(exposure.seed),
             .transmission = quantity == Quantity::Transmission,
             .electronicNoise = exposure.electronicNoise,
             .gainSpread = exposure.gainSpread,
             .deadShare = exposure.deadCells,
             .openVariance = beam ? beam->openVariance : 1},
            lawOf(scene)};
}

std::optional<double> valueOfDeadCells(const gpu::Exposure& exposure) {
    // A gain far below the mean becomes 0 too.
    if (exposure.transmission || (exposure.deadShare == 0 && exposure.gainSpread == 0)) return std::nullopt;
    // A little less, since the card may round the logarithm the other way.
    return std::clamp(gpu::lineIntegralOfNothing(exposure, exposure.law) * (1 - 1e-6), -1e38, 1e38);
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
    projectOverSpot(scene, views, gpu::Moment::Signal, projector, images, stop);
    if (!scene.exposure.changesCells()) return;

    std::vector<double> numbers(views.size());
    std::ranges::transform(views, numbers.begin(), &PosedView::number);
    gpu::Images* variances = &images;
    if (scene.exposure.photons > 0 && scene.model->spectrum && scene.model->spectrum->hasOwnVariance()) {
        variances = &projector.spareFor(images, gpu::Projector::Spare::Variances);
        projectOverSpot(scene, views, gpu::Moment::Variance, projector, *variances, stop);
    }
    images.expose(scene.exposure, numbers, *variances);
}

}  // namespace phantomscope::app
