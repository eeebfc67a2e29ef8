// Errors for users. They are caught at the two boundaries: the command line and the window.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace phantomscope::app {

/// What the user gave cannot be used. Quote their own text with {:?}, which escapes control characters.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The disk or the memory failed the job.
class MachineError : public std::runtime_error {
public:
    template <class... Args>
    explicit MachineError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Runs `work`, and puts what `place` returns before the message of any InputError.
template <class Place, class Work>
auto located(Place place, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError("{}: {}", place(), error.what());
    }
}

}  // namespace phantomscope::app
