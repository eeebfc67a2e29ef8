#include "ui/views/figure_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPushButton>
#include <QSettings>

#include "app/base/errors.h"
#include "ui/widgets/background_task.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr auto widthKey = "figure/width";
constexpr int leastPixels = 100;
constexpr int mostPixels = 12'000;

int savedWidth() {
    return std::clamp(QSettings().value(widthKey, 2000).toInt(), leastPixels, mostPixels);
}

QImage drawnWhileWaiting(const Figure& figure, const FigureStyle& style) {
    return computeWhileDrawing([snapshot = snapshotOf(figure, style)] { return pictureOf(snapshot); });
}

}  // namespace

void copyFigure(const Figure& figure) {
    QApplication::clipboard()->setImage(
        drawnWhileWaiting(figure, {{savedWidth(), qRound(savedWidth() / figure.aspect)}}));
}

FigureDialog::FigureDialog(std::vector<Figure> figures, const QString& firstTag, QString fileStem,
                           const DocumentFiles& files, QWidget* parent)
    : QDialog(parent),
      figures_(std::move(figures)),
      fileStem_(std::move(fileStem)),
      files_(files),
      printSize_(makeMutedLabel()),
      error_(makeLabel({}, "error")) {
    setWindowTitle(tr("Export Figure"));
    for (const Figure& each : figures_) pane_->addItem(each.name, each.tag);
    pane_->setCurrentIndex(std::max(0, pane_->findData(firstTag)));
    for (QSpinBox* side : {width_, height_}) {
        side->setRange(leastPixels, mostPixels);
        side->setSingleStep(100);
        side->setSuffix(tr(" px"));
    }
    width_->setValue(savedWidth());
    for (QCheckBox* box : {scaleBar_, colourBar_}) box->setChecked(true);
    pane_->setObjectName("pane");
    format_->setObjectName("format");
    width_->setObjectName("width");
    height_->setObjectName("height");
    error_->setObjectName("error");
    error_->setWordWrap(true);
    preview_->setFixedSize(QSize(38, 28) * fontMetrics().height());
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setProperty("role", "preview");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setText(tr("&Save…"));
    QPushButton* copyButton = buttons->addButton(tr("C&opy"), QDialogButtonBox::ActionRole);
    copyButton->setObjectName("copy");
    copyButton->setAutoDefault(false);
    auto* form = new QFormLayout;
    form->addRow(tr("&Pane"), pane_);
    form->addRow(tr("&Format"), format_);
    form->addRow(tr("&Width"), width_);
    form->addRow(tr("&Height"), height_);
    for (QWidget* part : std::initializer_list<QWidget*>{printSize_, scaleBar_, colourBar_}) form->addRow(" ", part);
    form->addRow(error_);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 16, 16, 16);
    grid->setSpacing(12);
    grid->addLayout(form, 0, 0);
    grid->addWidget(preview_, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);
    grid->setColumnMinimumWidth(0, 16 * fontMetrics().height());
    grid->setSizeConstraint(QLayout::SetFixedSize);

    previewDelay_.setSingleShot(true);
    connect(&previewDelay_, &QTimer::timeout, this, &FigureDialog::showPreview);
    connect(pane_, &QComboBox::currentIndexChanged, this, &FigureDialog::suitPane);
    connect(width_, &QSpinBox::valueChanged, this,
            [this](int width) { height_->setValue(qRound(width / figure().aspect)); });
    for (QSpinBox* side : {width_, height_}) connect(side, &QSpinBox::valueChanged, this, &FigureDialog::refreshSoon);
    for (QCheckBox* box : {scaleBar_, colourBar_}) connect(box, &QCheckBox::toggled, this, &FigureDialog::refreshSoon);
    connect(format_, &QComboBox::currentIndexChanged, this, [this] {
        for (QWidget* part : std::initializer_list<QWidget*>{width_, height_, printSize_})
            part->setEnabled(format_->currentData() != "csv");
    });
    connect(&previewer_, &LatestJobWorker::failed, this, [this](const QString& message) {
        preview_->clear();
        error_->setText(message);
    });
    connect(copyButton, &QPushButton::clicked, this, &FigureDialog::copy);
    connect(buttons, &QDialogButtonBox::accepted, this, &FigureDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] { QSettings().setValue(widthKey, width_->value()); });
    suitPane();
}

FigureStyle FigureDialog::figureStyle() const {
    return {{width_->value(), height_->value()}, scaleBar_->isChecked(), colourBar_->isChecked()};
}

void FigureDialog::suitPane() {
    const bool isPlot = figure().table != nullptr;
    format_->clear();
    format_->addItem(tr("PNG picture"), "png");
    if (isPlot) {
        format_->addItem(tr("SVG drawing"), "svg");
        format_->addItem(tr("CSV table"), "csv");
    }
    for (QCheckBox* box : {scaleBar_, colourBar_}) box->setEnabled(!isPlot);
    height_->setValue(qRound(width_->value() / figure().aspect));
    refreshSoon();
}

bool FigureDialog::attempt(const std::function<void()>& act) {
    try {
        act();
        error_->clear();
        return true;
    } catch (const std::exception& error) {
        error_->setText(sentenceOf(error));
        return false;
    }
}

void FigureDialog::showPreview() {
    const auto centimetres = [](const QSpinBox* side) { return QString::number(side->value() * 2.54 / 300, 'f', 1); };
    printSize_->setText(tr("%1 × %2 cm at 300 dpi").arg(centimetres(width_), centimetres(height_)));
    FigureStyle small = figureStyle();
    small.pixels = small.pixels.scaled(preview_->contentsRect().size() * devicePixelRatioF(), Qt::KeepAspectRatio);
    const auto submit = [&] {
        previewer_.submit([this, snapshot = snapshotOf(figure(), small)](const gpu::StopCheck& stop) {
            return [this, picture = pictureOf(snapshot, stop)] {
                QPixmap shown = QPixmap::fromImage(picture);
                shown.setDevicePixelRatio(devicePixelRatioF());
                preview_->setPixmap(shown);
            };
        });
    };
    if (!attempt(submit))
        previewer_.submit([this](const gpu::StopCheck& /*stop*/) { return [this] { preview_->clear(); }; });
}

void FigureDialog::save() {
    const QString chosen = format_->currentData().toString();
    const QFileInfo path(askWhereToSave(this, format_->currentText(), fileStem_ + "-" + figure().tag, chosen));
    if (path.filePath().isEmpty()) return;
    const auto write = [&] {
        // The name's ending decides, so that a file never holds what its name denies.
        const QString ending = path.suffix().toLower();
        if (format_->findData(ending) < 0) {
            throw app::InputError("this pane cannot be saved as {:?}; end the name in .{}", "." + ending.toStdString(),
                                  chosen.toStdString());
        }
        const ExportTarget file(path.filePath(), files_);
        if (ending == "csv") {
            file.write(figure().table());
            return;
        }
        const FigureSnapshot snapshot = snapshotOf(figure(), figureStyle());
        runWhileDrawing(
            [&] { file.write(ending == "svg" ? svgOf(snapshot).toStdString() : pngOf(pictureOf(snapshot))); });
    };
    if (!attempt(write)) return;
    outcome_ = tr("Saved %1").arg(path.filePath());
    accept();
}

void FigureDialog::copy() {
    const bool asTable = format_->currentData() == "csv";
    const auto put = [&] {
        QClipboard& clipboard = *QApplication::clipboard();
        asTable ? clipboard.setText(toQt(figure().table()))
                : clipboard.setImage(drawnWhileWaiting(figure(), figureStyle()));
    };
    if (!attempt(put)) return;
    outcome_ = asTable ? tr("Copied the table") : tr("Copied the picture");
    accept();
}

}  // namespace phantomscope::ui
