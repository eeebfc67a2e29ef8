#include "ui/window/export_progress.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "app/commands/command_inputs.h"
#include "app/commands/output_files.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

ExportProgress::ExportProgress() : bar_(new QProgressBar) {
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
    constexpr int stepsOfVolume = 1000;
    bar_->setFormat(order_.volume ? tr("Exporting, %p%") : tr("Exporting %v of %m"));
    bar_->setRange(0, order_.volume ? stepsOfVolume : static_cast<int>(order_.projections->count()));
    bar_->setValue(0);
    task_.start([this, backend](const app::JobControl& control) {
        const app::Request request{.backend = {backend}, .note = order_.noteHandler()};
        app::FallbackProjector projector = app::requestedProjector(request);
        if (!order_.volume) {
            app::writeOutput(request, *order_.projections, order_.plan, projector, control);
            return;
        }
        // An iterative method first takes the views, which is soon done.
        const app::RequestedReconstruction* job = order_.volume->reconstruction();
        const bool iterates =
            job != nullptr && order_.volume->reconstruction()->reconstruction().plan().iterations() > 0;
        const auto show = [&](std::size_t done, std::size_t total) {
            control.progress(stepsOfVolume * done / total, stepsOfVolume);
        };
        order_.volume->plan() = order_.plan;
        order_.volume->run(
            projector, {[&](std::size_t done, std::size_t total) { show(iterates ? 0 : done, total); }, control.stop,
                        [&](int done, int total, double /*residual*/) { show(done, total); }});
    });
    Q_EMIT runningChanged(true);
}

void ExportProgress::finish() {
    Q_EMIT runningChanged(false);
    const auto& files = order_.plan.files;
    try {
        task_.conclude();
        const QString first = toQt(files.front().string());
        *order_.notes << (files.size() == 1 ? tr("Exported %1").arg(first)
                                            : tr("Exported %1 files. The first is %2").arg(files.size()).arg(first));
        order_.volume.reset();
        Q_EMIT finished(order_.notes->join(' '));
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
