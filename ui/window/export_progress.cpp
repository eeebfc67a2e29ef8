#include "ui/window/export_progress.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "app/commands/command_inputs.h"
#include "app/commands/output_files.h"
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

    connect(&task_, &BackgroundTask::progressed, bar_, &QProgressBar::setValue);
    connect(&task_, &BackgroundTask::finished, this, &ExportProgress::finish);
    connect(cancel, &QAction::triggered, &task_, &BackgroundTask::cancel);
    connect(this, &ExportProgress::runningChanged, cancel, &QAction::setEnabled);
    connect(this, &ExportProgress::runningChanged, this, &QWidget::setVisible);
}

void ExportProgress::start(ExportOrder order, app::Backend backend) {
    order_ = std::move(order);
    bar_->setRange(0, static_cast<int>(order_.projections->count()));
    bar_->setValue(0);
    task_.start([this, backend](const app::JobControl& control) {
        const app::Request request{.backend = {backend},
                                   .note = [this](const app::Diagnostic& note) { order_.notes << sentenceOf(note); }};
        app::FallbackProjector projector = app::requestedProjector(request);
        app::writeOutput(request, *order_.projections, order_.plan, projector, control);
    });
    Q_EMIT runningChanged(true);
}

void ExportProgress::finish() {
    Q_EMIT runningChanged(false);
    const auto& files = order_.plan.files;
    try {
        task_.conclude();
        const QString first = toQt(files.front().string());
        order_.notes << (files.size() == 1 ? tr("Exported %1").arg(first)
                                           : tr("Exported %1 files, from %2 on").arg(files.size()).arg(first));
        Q_EMIT finished(order_.notes.join(' '));
    } catch (const gpu::Cancelled&) {
        Q_EMIT finished(files.size() == 1 || !order_.plan.replaceable.empty()
                            ? tr("The export was cancelled, and nothing was written.")
                            : tr("The export was cancelled. The files that were finished remain."));
    } catch (const std::exception& error) {
        showMessage(window(), QMessageBox::Warning, tr("The export failed. No unfinished file was kept."),
                    sentenceOf(error));
    }
}

}  // namespace phantomscope::ui
