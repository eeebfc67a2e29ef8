#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <exception>
#include <vector>

namespace phantomscope::app {

/// Calls `work` with each index, on several threads if it may. Of several errors it throws the first index's, so that a
/// message names the same view in every run.
template <class Work>
void asIfInOrder(std::size_t count, bool inParallel, const Work& work) {
    if (!inParallel) {
        for (std::size_t index = 0; index < count; ++index) work(index);
        return;
    }
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
        try {
            work(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace phantomscope::app
