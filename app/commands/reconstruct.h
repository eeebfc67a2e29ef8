#pragma once

#include "app/commands/command_inputs.h"
#include "app/commands/stack_values.h"

namespace phantomscope::app {

struct ReconstructionOptions {
    GivenStack stack;  ///< If it names none, the scene's own projections are used.
    GivenValues values;
    Filter filter = Filter::Ramp;
    VolumeAxes axes = VolumeAxes::Native;
    bool allowIncomplete = false;  ///< Then a shortfall of the data is a note, and not an error.
};

/// `reconstruct`, in two steps, so that a caller can check where the volume goes before the long one. Either throws
/// InputError for data that cannot determine the volume.
class RequestedReconstruction {
public:
    RequestedReconstruction(const Request& request, const ReconstructionOptions& options);

    void run(RequestedProjector& projector, const JobControl& control);
    /// After `run`, any projector on the CPU can fill it.
    const Stack& volume() const { return volume_; }
    /// After `run`: the keys that a report has besides those of any volume.
    const Report& report() const { return report_; }

private:
    void openStack(const Request& request, const ReconstructionOptions& options, const ViewSelection& views);
    void checkValues(const GivenValues& values) const;
    Findings checkedFindings() const;

    Scene scene_;
    gpu::Model model_;
    bool allowIncomplete_;
    std::function<void(std::string_view)> note_;
    std::unique_ptr<ViewSource> source_;
    std::shared_ptr<Reconstruction> reconstruction_;
    std::optional<MeasuredViews> measured_;
    std::optional<Shortfall> emptyGrid_;
    Stack volume_;
    Report report_;
};

}  // namespace phantomscope::app
