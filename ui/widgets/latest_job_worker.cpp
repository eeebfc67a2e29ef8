#include "ui/widgets/latest_job_worker.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <utility>

#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

LatestJobWorker::LatestJobWorker(int patienceMs, QObject* parent)
    : QObject(parent), patienceMs_(patienceMs), thread_([this](const std::stop_token& quit) { run(quit); }) {}

void LatestJobWorker::submit(Job job) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(job);
    ++submitted_;
    changed_.notify_all();
}

void LatestJobWorker::waitUntilIdle() const {
    while (!isIdle())
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
}

void LatestJobWorker::run(const std::stop_token& quit) {
    while (!quit.stop_requested()) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait(lock, quit, [&] { return waiting_ != nullptr; })) return;
        const Job job = std::exchange(waiting_, nullptr);
        const std::uint64_t number = submitted_;
        lock.unlock();

        const QDeadlineTimer patience(patienceMs_);
        Delivery delivery;
        try {
            delivery = job([&] { return quit.stop_requested() || (submitted_ != number && patience.hasExpired()); });
        } catch (const gpu::Cancelled&) {
            continue;
        } catch (const std::exception& error) {
            delivery = [this, message = sentenceOf(error)] { Q_EMIT failed(message); };
        }
        const auto deliver = [this, number, delivery] {
            delivered_ = number;
            if (delivery) delivery();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    }
}

}  // namespace phantomscope::ui
