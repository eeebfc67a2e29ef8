#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QRadioButton>

#include "app/commands/request.h"
#include "app/scan/export.h"
#include "app/scan/projections.h"
#include "ui/document/document_files.h"
#include "ui/document/editor.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// An export that has been checked. It has its own copy of the scene, so editing may go on.
struct ExportOrder {
    std::shared_ptr<const app::Projections> projections;
    app::ExportPlan plan;
    QStringList notes;  ///< The notes on the scan, as `project` prints them.
};

/// Asks what to export and where. It stays open, with the cause, until the answer can be carried out.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Editor& editor, const DocumentFiles& files, bool wholeScan, app::Quantity quantity,
                 QWidget* parent);

    /// Valid once accepted.
    ExportOrder takeOrder() { return std::move(order_); }
    void accept() override;

private:
    const app::StackFormat& format() const { return app::stackFormats()[format_->currentIndex()]; }
    /// Gives the name the format's ending, and a run of # if it needs one.
    void suitName();
    void followName();
    void browse();
    /// The request for `project` that the choices amount to, without its output.
    app::Request request() const;
    /// Shows the notes on the chosen views, once they have been worked out.
    void showNotes();

    std::shared_ptr<const app::Scene> scene_;
    app::ScanPosition position_;
    const DocumentFiles& files_;
    QRadioButton* thisView_;
    QRadioButton* someViews_;
    QLineEdit* range_;
    QComboBox* quantity_;
    QComboBox* format_;
    QLineEdit* name_;
    QLabel* notes_;
    QLabel* error_;
    ExportOrder order_;
    LatestJobWorker notesWorker_{0, this};
};

}  // namespace phantomscope::ui
