#pragma once

#include "app/commands/command_inputs.h"
#include "app/commands/stack_values.h"
#include "app/compare/compare.h"

namespace phantomscope::app {

/// What `--accept` may name.
inline constexpr std::array<std::string_view, 2> acceptNames{"voxels", "noise"};

/// Sets what the options accept from these words, in any letter case. Throws InputError.
void accept(CompareOptions& options, std::span<const std::string> words);

Report reportOn(const std::vector<Cause>& causes, const Wording& wording);

/// `compare`, in steps that each have their own progress.
class RequestedComparison {
public:
    /// Opens and checks all that it needs. Throws InputError.
    RequestedComparison(const Request& request, GivenStack stack, GivenValues values = {});

    const Scene& scene() const { return scene_; }  ///< With the detector that the stack states, if it does.
    const ViewSelection& views() const { return views_; }
    const StackShape& stackShape() const { return source_->shape(); }

    const Comparison& run(CompareOptions options, FallbackProjector& projector, const JobControl& control);
    /// Writes their stack minus ours, after `run`, for a request that has an output. A picture has a grey window.
    std::optional<GreyWindow> writeOutput(FallbackProjector& projector, const JobControl& control);
    /// One view of each stack, as `app::pairOf` makes them. It needs no `run`.
    ImagePair pairOf(std::size_t index, const Comparison& comparison, Showing showing, FallbackProjector& projector,
                     const gpu::StopCheck& stop);
    /// The report on the steps that were taken, with the options in its messages in this wording.
    Report report(const Wording& wording = asFlags) const;

private:
    std::shared_ptr<ViewSource> openInOrder(ArrayOrder order) const;

    Scene scene_;
    ViewSelection views_;
    GivenStack stack_;
    GivenValues values_;
    ArrayOrder order_;  ///< That of `source_`: the given one, unless the stack's sizes fit only another.
    std::shared_ptr<ViewSource> source_;
    ExportPlan plan_;
    NoteHandler note_;
    Comparison result_;
    Report report_;
};

}  // namespace phantomscope::app
