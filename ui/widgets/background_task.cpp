#include "ui/widgets/background_task.h"

#include <chrono>
#include <utility>

#include <QEventLoop>
#include <QGuiApplication>
#include <QtConcurrentRun>

namespace phantomscope::ui {
namespace {

int waitDepth = 0;

}  // namespace

BackgroundTask::BackgroundTask() {
    connect(&watcher_, &QFutureWatcherBase::progressValueChanged, this, &BackgroundTask::progressed);
    connect(&watcher_, &QFutureWatcherBase::finished, this, &BackgroundTask::finished);
}

void BackgroundTask::start(Work work) {
    work_ = decltype(work_)(std::move(work));
    outcome_ = work_.get_future();
    watcher_.setFuture(QtConcurrent::run(&pool_, [this](QPromise<void>& promise) {
        const auto report = [&](std::size_t done, std::size_t /*total*/) {
            promise.setProgressValue(static_cast<int>(done));
        };
        work_({report, [&] { return promise.isCanceled(); }});
    }));
}

void BackgroundTask::conclude() {
    pool_.waitForDone();
    std::future<void> outcome = std::move(outcome_);
    const bool ran = outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    work_ = {};
    if (!ran) throw gpu::Cancelled();
    outcome.get();
}

void runWhileDrawing(const std::function<void()>& work) {
    BackgroundTask task;
    QEventLoop loop;
    QObject::connect(&task, &BackgroundTask::finished, &loop, &QEventLoop::quit);
    task.start([&](const app::JobControl& /*control*/) { work(); });

    ++waitDepth;
    QGuiApplication::setOverrideCursor(Qt::BusyCursor);
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    QGuiApplication::restoreOverrideCursor();
    --waitDepth;
    task.conclude();
}

bool isWaiting() {
    return waitDepth > 0;
}

}  // namespace phantomscope::ui
