#include "app/python/call.h"

#include <pybind11/stl.h>
#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>

#include "app/base/platform.h"
#include "app/python/wording.h"

namespace phantomscope::app::python {
namespace {

constexpr std::chrono::milliseconds betweenSignalChecks(50);
/// A step that is blocked, as on a pipe, must not keep the process alive for good.
constexpr std::chrono::seconds patienceAtExit(20);

std::atomic<int> runningSteps = 0;
std::atomic<bool> exiting = false;

/// Counts a step as running for as long as it lives.
struct RunningStep {
    RunningStep() { ++runningSteps; }
    ~RunningStep() { --runningSteps; }
    RunningStep(const RunningStep&) = delete;
    RunningStep& operator=(const RunningStep&) = delete;
};

/// Runs once Python has shut down, and before the libraries that the steps use are destroyed.
void stopSteps() {
    exiting = true;
    const auto deadline = std::chrono::steady_clock::now() + patienceAtExit;
    while (runningSteps > 0 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

/// Makes a call of Python's C interface that may take the GIL. While Python shuts down, that ends a daemon thread by
/// unwinding its stack, which would free Python's objects without the GIL and under a running step. So the thread
/// sleeps here until the process ends, as Python 3.14 itself makes it do.
template <class PythonCall>
auto sleepingAtExit(PythonCall call) {
    try {
        return call();
    } catch (...) {
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

bool finishesSoon(const std::future<void>& work) {
    PyThreadState* const state = PyEval_SaveThread();
    const bool finished = work.wait_for(betweenSignalChecks) == std::future_status::ready;
    sleepingAtExit([state] { PyEval_RestoreThread(state); });
    return finished;
}

}  // namespace

void stopStepsAtExit() {
    Py_AtExit(stopSteps);
    inForkedChild([] { runningSteps = 0; });
}

Call::Call(const py::dict& keywords)
    : request_(requestOf(keywords)), wantsCardArray_(python::wantsCardArray(keywords)) {
    request_.note = [this](const Diagnostic& note) { notes_.push_back(note.text(asKeywords)); };
    request_.interrupted = [this] { return interrupted_ || exiting; };
    if (keywords.contains("progress")) progress_ = keywords["progress"];
}

JobControl Call::control() {
    const auto keep = [this](std::size_t done, std::size_t total, std::optional<double> residual) {
        const std::scoped_lock lock(progressInUse_);
        untoldProgress_.emplace(done, total, residual);
    };
    return {[keep](std::size_t done, std::size_t total) { keep(done, total, std::nullopt); }, request_.interrupted,
            keep};
}

bool Call::tellProgress() {
    std::unique_lock lock(progressInUse_);
    const auto latest = std::exchange(untoldProgress_, std::nullopt);
    lock.unlock();
    if (!latest || !progress_) return true;
    const py::object arguments = py::cast(*latest);
    PyObject* const result = sleepingAtExit([&] { return PyObject_CallObject(progress_.ptr(), arguments.ptr()); });
    Py_XDECREF(result);
    return result != nullptr;
}

void Call::run(const std::function<void()>& step) {
    // Python handles signals only on its main thread, so the work goes to another. It is counted from here, under the
    // GIL, so that the exit cannot miss it.
    std::future<void> work =
        std::async(std::launch::async, [&step, counted = std::make_unique<RunningStep>()]() mutable {
            const auto running = std::move(counted);
            step();
        });
    while (!finishesSoon(work)) {
        if (!interrupted_ && (PyErr_CheckSignals() != 0 || !tellProgress())) interrupted_ = true;
    }
    if (interrupted_ || !tellProgress()) throw py::error_already_set();

    const py::object category = py::module_::import("phantomscope._core").attr("NoteWarning");
    for (const std::string& note : std::exchange(notes_, {})) {
        // The first level is the package's function, and the second its caller.
        if (sleepingAtExit([&] { return PyErr_WarnFormat(category.ptr(), 2, "%s", note.c_str()); }) != 0) {
            throw py::error_already_set();
        }
    }
    work.get();
}

}  // namespace phantomscope::app::python
