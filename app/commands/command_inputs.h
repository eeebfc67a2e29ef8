// The steps that several requests share: to a scene, a stack, a projector and a plan, and from those to a report.
#pragma once

#include <nlohmann/json.hpp>

#include "app/commands/output_files.h"
#include "app/commands/scene_input.h"
#include "app/commands/stack_input.h"

namespace phantomscope::app {

using Report = nlohmann::ordered_json;

Stack requestedProjections(const Request& request);

/// The projector that a request asks for. Under Backend::Auto, work that the card fails is done again on the CPU.
class RequestedProjector {
public:
    explicit RequestedProjector(const Request& request);

    template <class Work>
    auto run(Work work) {
        return withCpuFallback(projector_, options_, note_, work);
    }
    /// The keys of a report that say what did the work.
    Report report() const;
    std::string description() const { return projector_->description(); }

private:
    BackendOptions options_;
    std::function<void(std::string_view)> note_;
    std::unique_ptr<gpu::Projector> projector_;
};

/// The keys that open a report on projections.
Report describe(const Stack& stack);
/// On one line.
std::string jsonOf(const Report& report);

}  // namespace phantomscope::app
