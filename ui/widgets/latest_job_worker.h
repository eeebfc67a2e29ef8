#pragma once

#include <QObject>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "gpu/errors.h"

namespace phantomscope::ui {

/// A thread for one kind of work, of which only the newest matters.
class LatestJobWorker : public QObject {
    Q_OBJECT

public:
    /// Hands a job's result over, on the window's thread. It may be empty.
    using Delivery = std::function<void()>;
    /// It must hold its own copy of all that it reads, and throw Cancelled when told to stop.
    using Job = std::function<Delivery(const gpu::StopCheck&)>;

    /// A job that has become stale may run for this long in all. Otherwise a fast drag would never see a result.
    explicit LatestJobWorker(int patienceMs = 150, QObject* parent = nullptr);

    /// Replaces a job that is waiting, and stops a slow one that is running.
    void submit(Job job);
    /// Stops as `submit` does, with nothing to follow.
    void cancel() {
        submit([](const gpu::StopCheck& /*stop*/) { return Delivery(); });
    }
    /// The last job has been delivered.
    bool isIdle() const { return delivered_ == submitted_; }
    /// Returns once it is idle. Meanwhile the window goes on drawing, and the user's input waits.
    void waitUntilIdle() const;

Q_SIGNALS:
    void failed(const QString& message);

private:
    void run(const std::stop_token& quit);

    int patienceMs_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    Job waiting_;
    std::atomic<std::uint64_t> submitted_ = 0;
    std::uint64_t delivered_ = 0;
    std::jthread thread_;  ///< Last, so that it stops before the rest goes.
};

}  // namespace phantomscope::ui
