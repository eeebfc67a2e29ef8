// Errors for users. They are caught at the three boundaries: the command line, Python and the window.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "app/base/diagnostic.h"

namespace phantomscope::app {

/// An error with a diagnostic, which each front end words in its own way. `what()` has the command line's wording.
class DiagnosedError : public std::runtime_error {
public:
    template <class... Args>
    explicit DiagnosedError(DiagnosticFormat<Args...> format, Args&&... args)
        : DiagnosedError(std::make_shared<const Diagnostic>(app::diagnostic(format, std::forward<Args>(args)...))) {}

    const Diagnostic& diagnostic() const { return *diagnostic_; }

private:
    explicit DiagnosedError(std::shared_ptr<const Diagnostic> made)
        : std::runtime_error(made->text()), diagnostic_(std::move(made)) {}

    std::shared_ptr<const Diagnostic> diagnostic_;  ///< Shared, because copying an exception must not throw.
};

/// What the user gave cannot be used. Quote their own text with {:?}, which escapes control characters.
class InputError : public DiagnosedError {
public:
    using DiagnosedError::DiagnosedError;
};

/// The disk or the memory failed the job.
class MachineError : public DiagnosedError {
public:
    using DiagnosedError::DiagnosedError;
};

/// Runs `work`, and puts what `place` returns before the message of any InputError.
template <class Place, class Work>
auto located(Place place, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError("{}: {}", place(), error.diagnostic());
    }
}

}  // namespace phantomscope::app
