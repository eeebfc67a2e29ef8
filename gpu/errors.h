#pragma once

#include <functional>
#include <stdexcept>

namespace phantomscope::gpu {

/// A CUDA call failed, or the card cannot run this build. The message is written for the user.
class GpuError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// There is no GPU to try: no CUDA in the build, no driver, or no card. Nothing is broken.
class NoGpu : public GpuError {
public:
    using GpuError::GpuError;
};

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// Long work asks this, from any thread, whether to give up. An empty one never does.
using StopCheck = std::function<bool()>;

inline void throwIfStopped(const StopCheck& stop) {
    if (stop && stop()) throw Cancelled();
}

}  // namespace phantomscope::gpu
