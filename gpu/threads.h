#pragma once

#include <tbb/info.h>
#include <algorithm>

namespace phantomscope::gpu {

/// `threads` of 0 is every core.
inline int threadsToUse(int threads) {
    const int cores = tbb::info::default_concurrency();
    return threads > 0 ? std::min(threads, cores) : cores;
}

}  // namespace phantomscope::gpu
