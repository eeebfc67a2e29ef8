#pragma once

#include "app/commands/output_files.h"
#include "app/commands/reconstruct.h"
#include "app/commands/voxelize.h"

namespace phantomscope::app {

/// `voxelize` or `reconstruct`, into the request's files.
class VolumeExport {
public:
    /// Checks all that can be known before the long step, and writes nothing. Without `reconstructing` it is the true
    /// phantom. Throws InputError or MachineError.
    VolumeExport(const Request& request, std::optional<ReconstructionOptions> reconstructing);

    /// Its grid has the unit that the format wants.
    const Request& request() const { return request_; }
    VolumeAxes axes() const { return axes_; }
    const VolumeSlices& slices() const;
    /// A caller that has asked the user may change what it replaces.
    ExportPlan& plan() { return plan_; }
    /// One of these two is null.
    const RequestedVolume* truth() const { return truth_.get(); }
    RequestedReconstruction* reconstruction() const { return reconstruction_.get(); }

    ExportResult run(FallbackProjector& projector, const JobControl& control);

private:
    Request request_;
    VolumeAxes axes_ = VolumeAxes::Native;
    std::unique_ptr<RequestedVolume> truth_;
    std::unique_ptr<RequestedReconstruction> reconstruction_;
    std::optional<ReconstructedSlices> reconstructed_;
    ExportPlan plan_;
};

}  // namespace phantomscope::app
