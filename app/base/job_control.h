#pragma once

#include <cstddef>
#include <functional>

#include "gpu/errors.h"

namespace phantomscope::app {

/// How a caller follows and stops a job. Either function may be empty, and both are called from any thread.
struct JobControl {
    std::function<void(std::size_t done, std::size_t total)> progress;
    gpu::StopCheck stop;
};

}  // namespace phantomscope::app
