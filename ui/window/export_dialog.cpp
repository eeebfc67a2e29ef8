#include "ui/window/export_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

#include "app/base/errors.h"
#include "app/commands/command_inputs.h"
#include "app/commands/output_files.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto folderKey = "export/folder";
constexpr auto formatKey = "export/format";

QLayout* sideBySide(QWidget* left, QWidget* right) {
    auto* row = new QHBoxLayout;
    row->addWidget(left);
    row->addWidget(right);
    return row;
}

/// The projections that `project` would write, and its notes on them.
ExportOrder orderFor(app::Request request) {
    ExportOrder order;
    request.note = [&order](const app::Diagnostic& note) { order.notes << sentenceOf(note); };
    order.projections = std::make_shared<const app::Projections>(app::requestedProjections(request));
    return order;
}

}  // namespace

ExportDialog::ExportDialog(const Editor& editor, const DocumentFiles& files, bool wholeScan, app::Quantity quantity,
                           QWidget* parent)
    : QDialog(parent),
      scene_(std::make_shared<const app::Scene>(editor.scene())),
      position_(editor.gantry().position()),
      files_(files),
      thisView_(new QRadioButton(tr("This &view, at %1°").arg(formatNumber(editor.gantry().position().angleDeg)))),
      someViews_(new QRadioButton(tr("The &scan's views"))),
      range_(new QLineEdit(QString("0:%1").arg(editor.scene().scanner.trajectory.viewCount()))),
      quantity_(new QComboBox),
      format_(new QComboBox),
      name_(new QLineEdit),
      notes_(makeLabel({}, "notice")),
      error_(makeLabel({}, "error")) {
    setWindowTitle(tr("Export Projections"));
    setMinimumWidth(34 * fontMetrics().height());
    (wholeScan ? someViews_ : thisView_)->setChecked(true);
    range_->setObjectName("views");
    range_->setEnabled(wholeScan);
    range_->setToolTip(tr("A:B or A:B:STEP. As in Python, B is not included."));
    quantity_->addItems({tr("Line integral"), tr("Transmission")});
    quantity_->setCurrentIndex(static_cast<int>(quantity));
    for (const app::StackFormat& row : app::stackFormats()) {
        format_->addItem(QString("%1 (%2)").arg(toQt(row.description), toQt(row.extension)), toQt(row.extension));
    }
    const QSettings settings;
    format_->setCurrentIndex(std::max(0, format_->findData(settings.value(formatKey))));
    name_->setObjectName("file");
    name_->setToolTip(tr("A run of # becomes each view's number."));
    name_->setText(QDir(settings.value(folderKey, QDir::currentPath()).toString())
                       .filePath(editor.document().fileStem() + toQt(format().extension)));
    suitName();
    notes_->setObjectName("export notes");
    error_->setObjectName("error");
    for (QLabel* label : {notes_, error_}) {
        label->setWordWrap(true);
        label->hide();
    }

    auto* browseButton = new QPushButton(tr("&Browse…"));
    browseButton->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Export"));
    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 16);
    form->setSpacing(10);
    form->addRow(tr("Export"), thisView_);
    form->addRow(" ", sideBySide(someViews_, range_));
    form->addRow(tr("&Quantity"), quantity_);
    form->addRow(tr("&Format"), format_);
    form->addRow(tr("File"), sideBySide(name_, browseButton));
    form->addRow(notes_);
    form->addRow(error_);
    form->addRow(buttons);
    name_->setFocus();

    connect(someViews_, &QRadioButton::toggled, range_, &QWidget::setEnabled);
    connect(someViews_, &QRadioButton::toggled, this, &ExportDialog::suitName);
    connect(format_, &QComboBox::activated, this, &ExportDialog::suitName);
    connect(name_, &QLineEdit::textEdited, this, &ExportDialog::followName);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(someViews_, &QRadioButton::toggled, this, &ExportDialog::showNotes);
    connect(range_, &QLineEdit::textChanged, this, &ExportDialog::showNotes);
    showNotes();
}

void ExportDialog::suitName() {
    std::filesystem::path path = name_->text().toStdString();
    if (app::findStackFormat(path) != nullptr) path.replace_extension();
    const QString stem = toQt(path.string()).remove(QRegularExpression("-#+$"));
    const bool needsNumbers =
        format().oneViewPerFile && someViews_->isChecked() && !stem.section('/', -1).contains('#');
    name_->setText(stem + (needsNumbers ? "-####" : "") + toQt(format().extension));
}

void ExportDialog::followName() {
    if (const app::StackFormat* typed = app::findStackFormat(name_->text().toStdString()); typed != nullptr) {
        format_->setCurrentIndex(format_->findData(toQt(typed->extension)));
    }
}

void ExportDialog::browse() {
    const QString name = QFileDialog::getSaveFileName(this, windowTitle(), name_->text(), {}, nullptr,
                                                      QFileDialog::DontConfirmOverwrite);
    if (name.isEmpty()) return;
    name_->setText(name);
    followName();
    suitName();
}

app::Request ExportDialog::request() const {
    return {.sceneInMemory = scene_,
            .views = range_->text().remove(' ').toStdString(),
            .position = thisView_->isChecked() ? std::optional(position_) : std::nullopt,
            .quantity = static_cast<app::Quantity>(quantity_->currentIndex())};
}

void ExportDialog::showNotes() {
    notesWorker_.submit([this, asked = request()](const gpu::StopCheck& /*stop*/) -> LatestJobWorker::Delivery {
        QStringList notes;
        try {
            notes = orderFor(asked).notes;
        } catch (const app::InputError&) {
            // The range may be half typed. Export says what is wrong with it.
        }
        return [this, notes] {
            notes_->setText(notes.join('\n'));
            notes_->setVisible(!notes.empty());
            adjustSize();
        };
    });
}

void ExportDialog::accept() {
    if (!name_->text().isEmpty() && QFileInfo(name_->text()).suffix().isEmpty()) suitName();
    QString name = name_->text();
    if (name.startsWith("~/")) name.replace(0, 1, QDir::homePath());
    app::Request asked = request();
    asked.output = name.toStdString();
    asked.force = true;  // The question below takes the place of --force.
    asked.filesRead = files_.allInputs();
    try {
        order_ = computeWhileDrawing([&] {
            ExportOrder order = orderFor(asked);
            order.plan = app::planOutput(asked, *order.projections, gpu::Precision::Single);
            order.plan.replaceable.clear();
            return order;
        });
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
                                     : tr("Replace %1 files, from “%2” on?").arg(existing.size()).arg(first);
        if (showMessage(this, QMessageBox::Question, question, tr("What is there now will be lost."),
                        QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes) {
            return;
        }
        order_.plan.replaceable = {existing.begin(), existing.end()};
    }
    QSettings settings;
    settings.setValue(folderKey, QFileInfo(name).absolutePath());
    settings.setValue(formatKey, format_->currentData());
    QDialog::accept();
}

}  // namespace phantomscope::ui
