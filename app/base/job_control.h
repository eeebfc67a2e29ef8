#pragma once

#include <cstddef>
#include <functional>

#include "gpu/errors.h"

namespace phantomscope::app {

/// How a caller follows and stops a job. Any function may be empty, and each is called from any thread.
struct JobControl {
    std::function<void(std::size_t done, std::size_t total)> progress;
    gpu::StopCheck stop;
    /// After each pass of an iterative method. The residual is a share of the views' rms.
    std::function<void(int done, int total, double residual)> iterated;
};

}  // namespace phantomscope::app
