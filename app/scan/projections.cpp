#include "app/scan/projections.h"

#include <algorithm>

#include "app/scene/scan_geometry.h"

namespace phantomscope::app {

Projections::Projections(const Scene& scene, ViewSelection views, Quantity quantity)
    : Projections(scene, std::move(views), quantity,
                  quantity == Quantity::Transmission ? "transmission" : "line-integral") {}

Projections::Projections(const Scene& scene, ViewSelection views, Quantity quantity, std::string_view contentName)
    : scene_{sharedModelOf(scene), exposureOf(scene, quantity), focalSpotOf(scene.scanner)},
      detector_(detectorOf(scene.scanner)),
      views_(std::move(views)),
      viewsInScan_(scene.scanner.trajectory.viewCount()),
      metadata_(scene, contentName) {
    for (const SelectedView& view : views_)
        posedViews_.push_back({poseOf(scene.scanner, view.position), view.position.view});
}

ImageStream::Content Projections::content() const {
    if (scene_.exposure.transmission) return Content::Transmissions;
    return scene_.exposure.isRandom() ? Content::NoisyLineIntegrals : Content::LineIntegrals;
}

ImageSize Projections::imageSize() const {
    return {detector_.columns, detector_.rows, detector_.cellWidthMm, detector_.cellHeightMm};
}

std::string Projections::metadataOf(std::size_t image) const {
    return metadata_.ofView(views_.at(image), posedViews_.at(image).pose);
}

std::optional<double> Projections::deadValue() const {
    return content() == Content::NoisyLineIntegrals ? valueOfDeadCells(scene_.exposure) : std::nullopt;
}

std::vector<RtkView> Projections::rtkViews() const {
    std::vector<gpu::Pose> poses(posedViews_.size());
    std::ranges::transform(posedViews_, poses.begin(), &PosedView::pose);
    return rtkViewsOf(detector_, poses);
}

std::unique_ptr<gpu::Images> Projections::allocate(gpu::Projector& projector, int count) const {
    return projector.allocate(detector_, count);
}

void Projections::fill(gpu::Projector& projector, std::size_t first, gpu::Images& images,
                       const gpu::StopCheck& stop) const {
    simulateViews(scene_, std::span(posedViews_).subspan(first, images.views()), projector, images, stop);
}

}  // namespace phantomscope::app
