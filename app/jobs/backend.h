#pragma once

#include <cstdint>
#include <memory>
#include <string>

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

}  // namespace phantomscope::app
