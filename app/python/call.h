#pragma once

#include <atomic>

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
    JobControl control() const { return {.stop = request_.interrupted}; }

    /// Runs `step` without the GIL, and then issues its notes as warnings. If a signal's handler raises, as that of
    /// Ctrl-C does, the step is stopped first.
    void run(const std::function<void()>& step);

private:
    Request request_;
    std::atomic<bool> interrupted_ = false;
    Notes notes_;
};

}  // namespace phantomscope::app::python
