#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QRadioButton>
#include <QTimer>

#include "app/scan/export.h"
#include "app/scan/projections.h"
#include "ui/document/document.h"

namespace phantomscope::ui {

/// An export that has been checked. It has its own copy of the scene, so editing may go on.
struct ExportOrder {
    std::shared_ptr<const app::Projections> stack;
    app::ExportPlan plan;
    QStringList notes;  ///< On the scan, as `project` prints them.
};

/// Asks what to export and where. It stays open, with the cause, until the answer can be carried out.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Document& document, bool wholeScan, app::Quantity quantity, QWidget* parent);

    /// Valid once accepted.
    ExportOrder takeOrder() { return std::move(order_); }
    void accept() override;

private:
    const app::StackFormat& format() const { return app::stackFormats()[format_->currentIndex()]; }
    /// Gives the name the format's ending, and a run of # if it needs one.
    void suitName();
    void followName();
    void browse();
    /// Throws InputError.
    app::ViewSelection chosenViews() const;
    /// Works out the order's notes for the views chosen, and shows them.
    void showNotes();

    const Document& document_;
    QRadioButton* thisView_;
    QRadioButton* someViews_;
    QLineEdit* range_;
    QComboBox* quantity_;
    QComboBox* format_;
    QLineEdit* name_;
    QLabel* notes_;
    QLabel* error_;
    QTimer notesDelay_;
    ExportOrder order_;
};

}  // namespace phantomscope::ui
