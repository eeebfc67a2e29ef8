#pragma once

#include <atomic>
#include <mutex>

#include "app/python/keywords.h"

namespace phantomscope::app::python {

/// Lets the process end while a daemon thread is in a call: its step is stopped, and removes its unfinished files.
void stopStepsAtExit();

/// One call from Python: its request, and the way to run its steps.
class Call {
public:
    explicit Call(const py::dict& keywords);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    const Request& request() const { return request_; }
    bool wantsCardArray() const { return wantsCardArray_; }
    JobControl control();

    /// Runs `step` without the GIL, and then issues its notes as warnings. If a signal's handler raises, as that of
    /// Ctrl-C does, the step is stopped first.
    void run(const std::function<void()>& step);

private:
    /// Returns false, with Python's error set, if the caller's function raises.
    bool tellProgress();

    Request request_;
    bool wantsCardArray_;
    std::atomic<bool> interrupted_ = false;
    Notes notes_;
    py::object progress_;  ///< The caller's function, if there is one.
    std::mutex progressInUse_;
    std::optional<std::tuple<std::size_t, std::size_t, std::optional<double>>> untoldProgress_;
};

}  // namespace phantomscope::app::python
