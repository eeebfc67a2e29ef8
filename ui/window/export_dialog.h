#pragma once

#include "app/commands/volume_export.h"
#include "ui/document/document_files.h"
#include "ui/document/editor.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace phantomscope::ui {

/// An export that has been checked. It has its own copy of the scene, so editing may go on.
struct ExportOrder {
    /// One of these two is null.
    std::shared_ptr<const app::Projections> projections;
    std::shared_ptr<app::VolumeExport> volume;
    app::ExportPlan plan;
    /// As the command line prints them. The work may add more.
    std::shared_ptr<QStringList> notes = std::make_shared<QStringList>();

    app::NoteHandler noteHandler() const;
};

/// Asks what to export and where. It stays open, with the cause, until the answer can be carried out.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// Valid once accepted.
    ExportOrder takeOrder() { return std::move(order_); }
    void accept() override;

protected:
    ExportDialog(const QString& title, const Editor& editor, const DocumentFiles& files, bool ofVolume,
                 QWidget* parent);

    /// Ends the form, after the subclass's own rows, with the format, the file and the buttons.
    void addFileRows();
    /// Gives the name the format's ending, and a run of # if it needs one.
    void suitName();
    void showNotes(const QStringList& notes);

    virtual bool hasManyImages() const = 0;
    /// Returns what checks the choices on another thread, given a request that has the scene and the output.
    virtual std::function<ExportOrder(app::Request)> orderer() const = 0;

    const std::shared_ptr<const app::Scene>& scene() const { return scene_; }
    QFormLayout& form() const { return *form_; }

private:
    const app::StackFormat& format() const {
        return *app::findStackFormat("any" + format_->currentData().toString().toStdString());
    }
    void followName();
    void browse();

    std::shared_ptr<const app::Scene> scene_;
    const DocumentFiles& files_;
    const char* formatKey_;
    QFormLayout* form_ = new QFormLayout(this);
    QComboBox* format_ = new QComboBox;
    QLineEdit* name_ = new QLineEdit;
    QLabel* notes_;
    QLabel* error_;
    ExportOrder order_;
};

QLayout* sideBySide(QWidget* left, QWidget* right);

}  // namespace phantomscope::ui
