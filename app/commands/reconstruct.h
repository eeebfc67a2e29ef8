#pragma once

#include "app/commands/command_inputs.h"
#include "app/commands/stack_values.h"
#include "app/reconstruction/reconstruction.h"

namespace phantomscope::app {

struct ReconstructionOptions {
    GivenStack stack;  ///< If it names none, the scene's own projections are used.
    GivenValues values;
    MethodOptions how;
    VolumeAxes axes = VolumeAxes::Native;
    bool allowIncomplete = false;  ///< Then a shortfall of the data is a note, and not an error.
    /// The window reconstructs one slice of the shapes that it shows. These replace the request's grid and phantom.
    std::optional<gpu::Volume> slice;
    std::shared_ptr<const gpu::Model> model;
};

/// `reconstruct`, in two steps, so that a caller can check where the volume goes before the long one. Either throws
/// InputError for data that cannot determine the volume.
class RequestedReconstruction {
public:
    RequestedReconstruction(const Request& request, const ReconstructionOptions& options);

    /// Reconstructs from all the views, and tells the request of the findings.
    void run(FallbackProjector& projector, const JobControl& control);
    /// As Reconstruction::runUpTo.
    void runUpTo(std::size_t endView, int iterations, FallbackProjector& projector, const JobControl& control);

    Reconstruction& reconstruction() { return *reconstruction_; }
    /// The findings on the views that have been used so far.
    Findings findings() const;
    /// After `run`, any projector on the CPU can fill these.
    ReconstructedSlices slices() const { return {scene_, volume_, unit_, *reconstruction_}; }
    /// After `run`: the keys that a report has besides those of any volume.
    const Report& report() const { return report_; }

private:
    void openStack(const Request& request, const ReconstructionOptions& options, const ViewSelection& views);
    ViewInput inputFor(gpu::Projector& projector);
    void refuseShortfalls(const Findings& findings) const;
    void checkValues(const GivenValues& values) const;

    Scene scene_;
    std::shared_ptr<const gpu::Model> model_;
    bool allowIncomplete_;
    bool acceptsMissingDirections_;  ///< The user has chosen an iterative method.
    VolumeUnit unit_;
    NoteHandler note_;
    std::shared_ptr<ViewSource> source_;
    gpu::Volume volume_{};
    std::unique_ptr<Reconstruction> reconstruction_;
    std::optional<MeasuredViews> measured_;  ///< The views of a stack.
    ScannedObject phantom_;                  ///< What is known of the object without a stack.
    Report report_;
};

}  // namespace phantomscope::app
