// Work that must run to its end, away from the window's thread. For work that a newer request makes pointless, see
// LatestJobWorker.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <type_traits>

#include <QFutureWatcher>
#include <QThreadPool>

#include "app/base/job_control.h"

namespace phantomscope::ui {

/// Runs one piece of work at a time as a QFuture. Destroying the task cancels the work and waits for it.
class BackgroundTask : public QObject {
    Q_OBJECT

public:
    using Work = std::function<void(const app::JobControl&)>;

    BackgroundTask();
    ~BackgroundTask() override { cancel(); }

    void start(Work work);
    void cancel() { watcher_.cancel(); }
    /// True from `start` until `conclude`.
    bool isRunning() const { return outcome_.valid(); }
    /// Call it on `finished`. It throws what the work threw, or Cancelled if the work never began.
    void conclude();

Q_SIGNALS:
    void progressed(int done);
    void finished();

private:
    std::packaged_task<void(const app::JobControl&)> work_;
    std::future<void> outcome_;  ///< It keeps an exception's type, which a QFuture would wrap.
    QFutureWatcher<void> watcher_;
    QThreadPool pool_;
};

/// Runs `work` on another thread, and returns or throws as it does. Meanwhile the window goes on drawing, under a busy
/// cursor, and the user's input waits. Timers still fire, so one that changes the scene must check `isWaiting`.
void runWhileDrawing(const std::function<void()>& work);

template <class Work>
auto computeWhileDrawing(Work work) {
    std::optional<std::invoke_result_t<Work>> result;
    runWhileDrawing([&] { result.emplace(work()); });
    return std::move(*result);
}

/// Whether the window's thread is inside `runWhileDrawing`.
bool isWaiting();

}  // namespace phantomscope::ui
