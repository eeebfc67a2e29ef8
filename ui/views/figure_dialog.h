#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QSpinBox>
#include <QTimer>

#include "ui/document/document_files.h"
#include "ui/views/figure.h"
#include "ui/widgets/latest_job_worker.h"

namespace phantomscope::ui {

/// Chooses a pane and a size, shows the figure, and saves or copies it. It stays open, with the cause, if that fails.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    /// `fileStem` starts the suggested file's name.
    FigureDialog(std::vector<Figure> figures, const QString& firstTag, QString fileStem, const DocumentFiles& files,
                 QWidget* parent);

    /// What was done, once the dialog is accepted.
    const QString& outcome() const { return outcome_; }
    void refreshSoon() { previewDelay_.start(); }

private:
    const Figure& figure() const { return figures_.at(pane_->currentIndex()); }
    FigureStyle figureStyle() const;
    void suitPane();
    void showPreview();
    void save();
    void copy();
    /// Shows the error that `act` throws. True if there was none.
    bool attempt(const std::function<void()>& act);

    std::vector<Figure> figures_;
    QString fileStem_;
    const DocumentFiles& files_;
    QComboBox* pane_ = new QComboBox;
    QComboBox* format_ = new QComboBox;
    QSpinBox* width_ = new QSpinBox;
    QSpinBox* height_ = new QSpinBox;
    QCheckBox* scaleBar_ = new QCheckBox(tr("Sca&le bar"));
    QCheckBox* colourBar_ = new QCheckBox(tr("Colour &bar"));
    QLabel* printSize_;
    QLabel* preview_ = new QLabel;
    QLabel* error_;
    QTimer previewDelay_;
    QString outcome_;
    LatestJobWorker previewer_{600, this};
};

/// Puts the figure on the clipboard at the size last chosen. Throws as the figure does.
void copyFigure(const Figure& figure);

}  // namespace phantomscope::ui
