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

}  // namespace phantomscope::app
