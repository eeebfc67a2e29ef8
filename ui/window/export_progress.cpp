#include "ui/window/export_progress.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

ExportProgress::ExportProgress() : bar_(new QProgressBar) {
    bar_->setFormat(tr("Exporting %v of %m"));
    bar_->setFixedSize(14 * fontMetrics().height(), fontMetrics().height() + 2);
    QAction* cancel = makeAction(this, tr("Cancel E&xport"));
    cancel->setIconText(tr("Cancel"));
    addAction(cancel);
    QToolButton* button = makeToolButton(cancel);
    button->setStyleSheet("padding: 0");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(bar_);
    row->addWidget(button);
    hide();
    cancel->setEnabled(false);

    poll_.setInterval(100);
    connect(&poll_, &QTimer::timeout, this, [this] { bar_->setValue(done_); });
    connect(cancel, &QAction::triggered, this, [this] { thread_.request_stop(); });
    connect(this, &ExportProgress::runningChanged, cancel, &QAction::setEnabled);
    connect(this, &ExportProgress::runningChanged, this, &QWidget::setVisible);
}

void ExportProgress::start(ExportOrder order, app::Backend backend) {
    done_ = 0;
    bar_->setRange(0, static_cast<int>(order.stack->count()));
    bar_->setValue(0);
    poll_.start();
    thread_ = std::jthread(
        [this, order = std::move(order), backend](const std::stop_token& stop) { run(order, backend, stop); });
    Q_EMIT runningChanged(true);
}

void ExportProgress::run(const ExportOrder& order, app::Backend backend, const std::stop_token& stop) {
    const app::JobControl control{[this](std::size_t done, std::size_t /*total*/) { done_ = static_cast<int>(done); },
                                  [&stop] { return stop.stop_requested(); }};
    const auto& files = order.plan.files;
    QString message;
    bool failed = false;
    try {
        QString fallback;
        app::FallbackProjector projector(
            {backend}, [&](const app::Diagnostic& note) { fallback = " (" + toQt(note.text()) + ")"; });
        const app::ExportResult result = projector.run(
            [&](gpu::Projector& chosen) { return app::runExport(*order.stack, order.plan, chosen, control); });
        message = files.size() == 1
                      ? tr("Exported %1").arg(toQt(files.front().string()))
                      : tr("Exported %1 files, from %2 on").arg(files.size()).arg(toQt(files.front().string()));
        message += fallback;
        QStringList notes = order.notes;
        if (!result.note.empty()) notes << sentenceOf(result.note);
        message = (notes << message).join(' ');
    } catch (const gpu::Cancelled&) {
        message = files.size() == 1 || !order.plan.replaceable.empty()
                      ? tr("The export was cancelled, and nothing was written.")
                      : tr("The export was cancelled. The files that were finished remain.");
    } catch (const std::exception& error) {
        message = sentenceOf(error);
        failed = true;
    }
    QMetaObject::invokeMethod(
        this, [this, message, failed] { finish(message, failed); }, Qt::QueuedConnection);
}

void ExportProgress::finish(const QString& message, bool failed) {
    thread_.join();
    poll_.stop();
    Q_EMIT runningChanged(false);
    if (failed) {
        showMessage(window(), QMessageBox::Warning, tr("The export failed. No unfinished file was kept."), message);
    } else {
        Q_EMIT finished(message);
    }
}

}  // namespace phantomscope::ui
