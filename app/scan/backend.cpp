#include "app/scan/backend.h"

namespace phantomscope::app {

ChosenProjector chooseProjector(const BackendOptions& options) {
    std::string whyNotCuda;
    if (options.backend != Backend::Cpu) {
        try {
            return {gpu::makeCudaProjector(options.precision, options.device)};
        } catch (const gpu::GpuError& error) {
            if (options.backend == Backend::Cuda) throw;
            whyNotCuda = error.what();
        }
    }
    return {gpu::makeCpuProjector(options.precision, options.threads), whyNotCuda};
}

gpu::Projector& FallbackProjector::current() {
    if (projector_) return *projector_;
    ChosenProjector chosen = chooseProjector(options_);
    if (note_ && !chosen.whyNotCuda.empty()) note_("using the CPU, because " + chosen.whyNotCuda);
    projector_ = std::move(chosen.projector);
    return *projector_;
}

void FallbackProjector::switchToCpu(const gpu::GpuError& cause) {
    if (note_) note_(std::string("starting again on the CPU, because ") + cause.what());
    projector_ = gpu::makeCpuProjector(options_.precision, options_.threads);
}

Diagnostic diagnosticOf(const gpu::GpuError& error) {
    return diagnostic("{}. {} works without a GPU", error.what(), setting(Option::Backend, "cpu"));
}

}  // namespace phantomscope::app
