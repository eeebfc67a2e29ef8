#include "ui/window/export_dialog.h"

#include "ui/widgets/background_task.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace phantomscope::ui {
namespace {

constexpr auto folderKey = "export/folder";

}  // namespace

app::NoteHandler ExportOrder::noteHandler() const {
    return [all = notes](const app::Diagnostic& note) { *all << sentenceOf(note); };
}

QLayout* sideBySide(QWidget* left, QWidget* right) {
    auto* row = new QHBoxLayout;
    row->addWidget(left);
    row->addWidget(right);
    return row;
}

ExportDialog::ExportDialog(const QString& title, const Editor& editor, const DocumentFiles& files, bool ofVolume,
                           QWidget* parent)
    : QDialog(parent),
      scene_(std::make_shared<const app::Scene>(editor.scene())),
      files_(files),
      formatKey_(ofVolume ? "export/volumeFormat" : "export/format"),
      notes_(makeLabel({}, "notice")),
      error_(makeLabel({}, "error")) {
    setWindowTitle(title);
    setMinimumWidth(34 * fontMetrics().height());
    form_->setContentsMargins(16, 16, 16, 16);
    form_->setSpacing(10);
    for (const app::StackFormat& row : app::stackFormats()) {
        const QString text = QString("%1 (%2)").arg(toQt(row.description), toQt(row.extension));
        if (ofVolume || !row.isCtSeries)
            format_->insertItem(row.isCtSeries ? 0 : format_->count(), text, toQt(row.extension));
    }
    const QSettings settings;
    format_->setCurrentIndex(std::max(0, format_->findData(settings.value(formatKey_))));
    name_->setObjectName("file");
    name_->setToolTip(ofVolume ? tr("A run of # becomes each slice's number.")
                               : tr("A run of # becomes each view's number."));
    name_->setText(QDir(settings.value(folderKey, QDir::currentPath()).toString())
                       .filePath(editor.document().fileStem() + toQt(format().extension)));
    notes_->setObjectName("export notes");
    error_->setObjectName("error");
}

void ExportDialog::addFileRows() {
    suitName();
    auto* browseButton = new QPushButton(tr("&Browse…"));
    browseButton->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Export"));
    form_->addRow(tr("&Format"), format_);
    form_->addRow(tr("File"), sideBySide(name_, browseButton));
    for (QLabel* label : {notes_, error_}) {
        form_->addRow(label);
        label->setWordWrap(true);
        label->hide();
    }
    form_->addRow(buttons);
    name_->setFocus();

    connect(format_, &QComboBox::activated, this, &ExportDialog::suitName);
    connect(name_, &QLineEdit::textEdited, this, &ExportDialog::followName);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void ExportDialog::suitName() {
    std::filesystem::path path = name_->text().toStdString();
    if (app::findStackFormat(path) != nullptr) path.replace_extension();
    const QString stem =
        toQt(path.string())
            .remove(QRegularExpression(format().isCtSeries || name_->text().endsWith(".dcm") ? "[-/]#+$" : "-#+$"));
    const bool needsNumbers = format().oneViewPerFile && hasManyImages() && !stem.section('/', -1).contains('#');
    // A CT series gets a folder of its own.
    name_->setText(stem + (!needsNumbers ? "" : format().isCtSeries ? "/####" : "-####") + toQt(format().extension));
}

void ExportDialog::followName() {
    const app::StackFormat* typed = app::findStackFormat(name_->text().toStdString());
    if (const int index = typed != nullptr ? format_->findData(toQt(typed->extension)) : -1; index >= 0)
        format_->setCurrentIndex(index);
}

void ExportDialog::browse() {
    const QString name = QFileDialog::getSaveFileName(this, windowTitle(), name_->text(), {}, nullptr,
                                                      QFileDialog::DontConfirmOverwrite);
    if (name.isEmpty()) return;
    name_->setText(name);
    followName();
    suitName();
}

void ExportDialog::showNotes(const QStringList& notes) {
    notes_->setText(notes.join('\n'));
    notes_->setVisible(!notes.empty());
    adjustSize();
}

void ExportDialog::accept() {
    TextField::commitFocused();
    if (!name_->text().isEmpty() && QFileInfo(name_->text()).suffix().isEmpty()) suitName();
    QString name = name_->text();
    if (name.startsWith("~/")) name.replace(0, 1, QDir::homePath());
    // The question below takes the place of --force.
    const app::Request asked{
        .sceneInMemory = scene_, .output = name.toStdString(), .force = true, .filesRead = files_.allInputs()};
    try {
        order_ = computeWhileDrawing([&, order = orderer()] { return order(asked); });
        order_.plan.replaceable.clear();
    } catch (const std::exception& error) {
        error_->setText(sentenceOf(error));
        error_->show();
        adjustSize();
        return;
    }
    if (const auto existing = order_.plan.existingFiles(); !existing.empty()) {
        const QString first = toQt(existing.front().filename().string());
        const QString question = existing.size() == 1
                                     ? tr("Replace “%1”?").arg(first)
                                     : tr("Replace %1 files, starting with “%2”?").arg(existing.size()).arg(first);
        if (showMessage(this, QMessageBox::Question, question, tr("What is there now will be lost."),
                        QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes) {
            return;
        }
        order_.plan.replaceable = {existing.begin(), existing.end()};
    }
    QSettings settings;
    settings.setValue(folderKey, order_.plan.format->isCtSeries ? QFileInfo(QFileInfo(name).absolutePath()).path()
                                                                : QFileInfo(name).absolutePath());
    settings.setValue(formatKey_, format_->currentData());
    QDialog::accept();
}

}  // namespace phantomscope::ui
