#include "ui/window/projections_dialog.h"

#include "app/base/errors.h"
#include "ui/widgets/latest_job_worker.h"
#include "ui/widgets/widget_factory.h"

#include <QRadioButton>

namespace phantomscope::ui {
namespace {

class ProjectionsDialog final : public ExportDialog {
public:
    ProjectionsDialog(const Editor& editor, const DocumentFiles& files, bool wholeScan, app::Quantity quantity,
                      QWidget* parent)
        : ExportDialog(tr("Export Projections"), editor, files, false, parent),
          position_(editor.gantry().position()),
          range_(new QLineEdit(QString("0:%1").arg(scene()->scanner.trajectory.viewCount()))) {
        auto* thisView = new QRadioButton(tr("This &view, at %1°").arg(formatNumber(position_.angleDeg)));
        (wholeScan ? someViews_ : thisView)->setChecked(true);
        range_->setObjectName("views");
        range_->setEnabled(wholeScan);
        range_->setToolTip(tr("A:B or A:B:STEP. As in Python, B is not included."));
        quantity_->addItems({tr("Line integral"), tr("Transmission")});
        quantity_->setCurrentIndex(static_cast<int>(quantity));
        form().addRow(tr("Export"), thisView);
        form().addRow(" ", sideBySide(someViews_, range_));
        form().addRow(tr("&Quantity"), quantity_);
        addFileRows();

        connect(someViews_, &QRadioButton::toggled, this, [this](bool on) {
            range_->setEnabled(on);
            suitName();
            findNotes();
        });
        connect(range_, &QLineEdit::textChanged, this, &ProjectionsDialog::findNotes);
        findNotes();
    }

private:
    bool hasManyImages() const override { return someViews_->isChecked(); }

    /// Without an output it only finds the projections that `project` would write, and its notes on them.
    std::function<ExportOrder(app::Request)> orderer() const override {
        return [views = range_->text().remove(' ').toStdString(),
                position = hasManyImages() ? std::nullopt : std::optional(position_),
                quantity = static_cast<app::Quantity>(quantity_->currentIndex())](app::Request request) {
            ExportOrder order;
            request.views = views;
            request.position = position;
            request.quantity = quantity;
            request.note = order.noteHandler();
            order.projections = std::make_shared<const app::Projections>(app::requestedProjections(request));
            if (request.force) order.plan = app::planOutput(request, *order.projections, gpu::Precision::Single);
            return order;
        };
    }

    void findNotes() {
        notesWorker_.submit(
            [this, order = orderer(), shown = scene()](const gpu::StopCheck& /*stop*/) -> LatestJobWorker::Delivery {
                QStringList notes;
                try {
                    notes = *order({.sceneInMemory = shown}).notes;
                } catch (const app::InputError&) {
                    // The range may be half typed. Export says what is wrong with it.
                }
                return [this, notes] { showNotes(notes); };
            });
    }

    app::ScanPosition position_;
    QRadioButton* someViews_ = new QRadioButton(tr("The &scan's views"));
    QLineEdit* range_;
    QComboBox* quantity_ = new QComboBox;
    LatestJobWorker notesWorker_{0, this};
};

}  // namespace

std::optional<ExportOrder> askForProjections(const Editor& editor, const DocumentFiles& files, bool wholeScan,
                                             app::Quantity quantity, QWidget* parent) {
    ProjectionsDialog dialog(editor, files, wholeScan, quantity, parent);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.takeOrder()) : std::nullopt;
}

}  // namespace phantomscope::ui
