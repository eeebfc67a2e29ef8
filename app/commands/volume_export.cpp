#include "app/commands/volume_export.h"

#include "app/base/errors.h"

namespace phantomscope::app {

// NOLINTNEXTLINE(modernize-pass-by-value): callers have a Request with more in it, which that would slice.
VolumeExport::VolumeExport(const Request& request, std::optional<ReconstructionOptions> reconstructing)
    : request_(request) {
    const StackFormat* format = findStackFormat(request_.output);
    if (format != nullptr && format->followsRtk) axes_ = VolumeAxes::Rtk;
    if (format != nullptr && format->isCtSeries) {
        if (request_.grid.unit == VolumeUnit::PerMm) throw InputError("a .dcm series holds HU, and no other unit");
        if (reconstructing && reconstructing->how.filter == Filter::None)
            throw InputError("a .dcm series holds HU, which need a filter; leave out {}", Option::Filter);
        request_.grid.unit = VolumeUnit::Hu;
    }
    if (reconstructing) {
        reconstructing->axes = axes_;
        reconstruction_ = std::make_unique<RequestedReconstruction>(request_, *reconstructing);
        reconstructed_.emplace(reconstruction_->slices());
    } else {
        truth_ = std::make_unique<RequestedVolume>(requestedVolume(request_, axes_));
    }
    plan_ = planOutput(request_, slices(), request_.backend.precision);
}

const VolumeSlices& VolumeExport::slices() const {
    if (reconstructed_) return *reconstructed_;
    return truth_->slices;
}

ExportResult VolumeExport::run(FallbackProjector& projector, const JobControl& control) {
    if (truth_) return writeOutput(request_, slices(), plan_, projector, control);
    reconstruction_->run(projector, control);
    FallbackProjector reader({Backend::Cpu, request_.backend.precision, 1});
    return writeOutput(request_, slices(), plan_, reader, {.stop = control.stop});
}

}  // namespace phantomscope::app
