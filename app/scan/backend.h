#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "gpu/projector.h"

namespace phantomscope::app {

enum class Backend : std::uint8_t { Auto, Cuda, Cpu };

struct BackendOptions {
    Backend backend = Backend::Auto;
    gpu::Precision precision = gpu::Precision::Single;
    int threads = 0;  ///< 0 is every core.
    int device = 0;
};

struct ChosenProjector {
    std::unique_ptr<gpu::Projector> projector;
    std::string whyNotCuda;  ///< Empty unless Backend::Auto fell back to the CPU.
};

/// Throws GpuError only for Backend::Cuda.
ChosenProjector chooseProjector(const BackendOptions& options);

/// Does `work` on the projector. If the card fails or runs out of memory, and the options leave the choice open, it
/// tells `note` why, puts a CPU projector in its place, and does the work again from the start.
template <class Work>
auto withCpuFallback(std::unique_ptr<gpu::Projector>& projector, const BackendOptions& options,
                     const std::function<void(std::string_view)>& note, Work work) {
    try {
        return work(*projector);
    } catch (const gpu::GpuError& error) {
        if (options.backend != Backend::Auto) throw;
        if (note) note(std::string("starting again on the CPU, because ") + error.what());
    }
    projector = gpu::makeCpuProjector(options.precision, options.threads);
    return work(*projector);
}

}  // namespace phantomscope::app
