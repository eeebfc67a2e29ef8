#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTimer>
#include <functional>

#include "app/base/diagnostic.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// Choices on the left, and what they give on the right. It can be accepted only while they give no error.
class PreviewDialog : public QDialog {
    Q_OBJECT

public:
    void accept() override;

protected:
    PreviewDialog(const QString& title, const QString& acceptText, QWidget* parent);

    /// Returns a job that works the present choices out on another thread, and whose delivery shows the result. The job
    /// must hold its own copy of the choices. What it or its delivery throws is shown as the error.
    virtual LatestJobWorker::Job preview() = 0;
    /// Is told why the choices were refused.
    virtual void refused(const app::Diagnostic& /*cause*/) {}
    /// Carries the choices out. If it throws or returns false, the dialog stays open.
    virtual bool finish() { return true; }
    void refreshSoon() { delay_.start(); }

    /// The editor's object name is the label.
    void addRow(const QString& label, QWidget* editor);
    void setRowVisible(QWidget* editor, bool visible) { form_->setRowVisible(editor, visible); }
    QComboBox* addChoice(const QString& label, const QStringList& names, int index,
                         const std::function<void(int)>& store);

    void showPicture(const QImage& picture);
    void showText(const QString& text);
    void showRemark(const QString& text) { remark_->setPlainText(text); }
    void showError(const QString& text);
    /// In pixels of the screen.
    QSize pictureRoom() const { return picture_->contentsRect().size() * devicePixelRatioF(); }

private:
    void refresh();
    void present(const LatestJobWorker::Delivery& result);

    QFormLayout* form_ = new QFormLayout;
    QLabel* picture_ = new QLabel;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    QPlainTextEdit* remark_ = new QPlainTextEdit;
    QLabel* error_;
    QPushButton* accept_;
    QWidget* lastEditor_ = nullptr;
    QTimer delay_;
    bool valid_ = false;
    std::uint64_t round_ = 0;  ///< The result of an earlier round is dropped.
    LatestJobWorker worker_{0, this};
};

}  // namespace phantomscope::ui
