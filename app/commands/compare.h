#pragma once

#include "app/commands/command_inputs.h"
#include "app/compare/compare.h"

namespace phantomscope::app {

/// `compare`, in steps that each have their own progress.
class RequestedComparison {
public:
    /// Opens and checks all that it needs. Throws InputError.
    RequestedComparison(const Request& request, const GivenStack& stack);

    const Comparison& run(double tolerance, const JobControl& control);
    /// Writes their stack minus ours, after `run`, for a request that has an output. A picture has a grey window.
    std::optional<GreyWindow> writeOutput(const JobControl& control);
    /// On the steps that were taken.
    const Report& report() const { return report_; }

private:
    Scene scene_;
    ViewSelection views_;
    std::unique_ptr<ViewSource> source_;
    ExportPlan plan_;
    RequestedProjector projector_;
    Comparison result_;
    Report report_;
};

}  // namespace phantomscope::app
