#include "app/requests/reconstruction.h"

#include "app/queries/notes.h"

namespace phantomscope::app {

RequestedReconstruction::RequestedReconstruction(const Request& request, const std::optional<GivenStack>& stack,
                                                 Filter filter, VolumeAxes axes)
    : scene_(sceneOf(request)) {
    const ViewSelection views = selectViews(scene_.scanner.trajectory, request.views);
    if (stack) {
        source_ = openStackFor(scene_, views, *stack, request);
        checkReconstructible(source_->shape(), scene_.scanner.detector, views);
        requireRecordedGeometry(scene_, views, *source_, *stack, request);
    }
    volume_ = volumeOf(scene_, request.grid, axes, "reconstruction");
    reconstruction_ = std::make_shared<Reconstruction>(scene_, views, voxelsOf(volume_, axes), filter, request.backend);
    volume_.fill = [reconstruction = reconstruction_](gpu::Projector& /*host*/, std::size_t first, gpu::Images& slices,
                                                      const gpu::StopCheck& /*stop*/) {
        std::vector<float> voxels(slices.detector().cells());
        for (int slice = 0; slice < slices.views(); ++slice) {
            reconstruction->read((first + slice) * voxels.size(), voxels);
            slices.write(slice, voxels);
        }
    };
    if (!stack) std::ranges::for_each(notesOn(scene_, views, Sides::Far), request.note);
}

void RequestedReconstruction::run(RequestedProjector& projector, const JobControl& control) {
    projector.run([&](gpu::Projector& chosen) {
        if (!source_) chosen.setModel(modelOf(scene_.phantom));
        reconstruction_->addViews(reconstruction_->viewCount(), chosen, source_.get(), control);
    });
}

}  // namespace phantomscope::app
