#include "ui/widgets/preview_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFontDatabase>

#include "app/base/errors.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

PreviewDialog::PreviewDialog(const QString& title, const QString& acceptText, QWidget* parent)
    : QDialog(parent), error_(makeLabel({}, "error")) {
    setWindowTitle(QString(title).replace("[*]", "[*][*]"));
    const int line = fontMetrics().height();
    picture_->setObjectName("picture");
    picture_->setProperty("role", "preview");
    picture_->setAlignment(Qt::AlignCenter);
    text_->setObjectName("text");
    text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->hide();
    for (QWidget* preview : std::initializer_list<QWidget*>{picture_, text_})
        preview->setFixedSize(QSize(52, 22) * line);
    remark_->setObjectName("remark");
    remark_->setFrameShape(QFrame::NoFrame);
    remark_->viewport()->setAutoFillBackground(false);
    remark_->setFixedHeight(6 * line);
    for (QPlainTextEdit* box : {text_, remark_}) {
        box->setReadOnly(true);
        box->setFocusPolicy(Qt::ClickFocus);
    }
    error_->setObjectName("error");
    error_->setWordWrap(true);
    error_->setAlignment(Qt::AlignTop);
    error_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    accept_ = buttons->button(QDialogButtonBox::Ok);
    accept_->setText(acceptText);
    auto* left = new QVBoxLayout;
    left->addLayout(form_);
    left->addWidget(error_, 1);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 16, 16, 16);
    grid->setSpacing(10);
    grid->addLayout(left, 0, 0, 2, 1);
    grid->addWidget(picture_, 0, 1);
    grid->addWidget(text_, 0, 1);
    grid->addWidget(remark_, 1, 1);
    grid->addWidget(buttons, 2, 0, 1, 2);
    grid->setColumnMinimumWidth(0, 21 * line);
    grid->setSizeConstraint(QLayout::SetFixedSize);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &PreviewDialog::refresh);
    connect(buttons, &QDialogButtonBox::accepted, this, &PreviewDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    refreshSoon();
}

void PreviewDialog::addRow(const QString& label, QWidget* editor) {
    editor->setObjectName(label);
    form_->addRow(label, editor);
    // The choices come before the buttons, which were made first.
    lastEditor_ != nullptr ? setTabOrder(lastEditor_, editor) : editor->setFocus(Qt::TabFocusReason);
    lastEditor_ = editor;
}

QComboBox* PreviewDialog::addChoice(const QString& label, const QStringList& names, int index,
                                    const std::function<void(int)>& store) {
    auto* box = new QComboBox;
    box->addItems(names);
    box->setCurrentIndex(index);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(18);
    addRow(label, box);
    connect(box, &QComboBox::activated, this, [this, store](int chosen) {
        store(chosen);
        refreshSoon();
    });
    return box;
}

void PreviewDialog::showPicture(const QImage& picture) {
    QPixmap shown =
        QPixmap::fromImage(picture.scaled(picture.size().scaled(pictureRoom(), Qt::KeepAspectRatio).expandedTo({8, 8}),
                                          Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    shown.setDevicePixelRatio(devicePixelRatioF());
    picture_->setPixmap(shown);
}

void PreviewDialog::showText(const QString& text) {
    text_->setPlainText(text);
    text_->show();
    picture_->hide();
}

void PreviewDialog::showError(const QString& text) {
    error_->setText(text);
    valid_ = false;
}

void PreviewDialog::refresh() {
    delay_.stop();
    worker_.submit([this, round = ++round_, job = preview()](const gpu::StopCheck& stop) -> LatestJobWorker::Delivery {
        LatestJobWorker::Delivery result;
        try {
            result = job(stop);
        } catch (const gpu::Cancelled&) {
            throw;
        } catch (const std::exception&) {
            result = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
        return [this, round, result] {
            if (round == round_) present(result);
        };
    });
}

void PreviewDialog::present(const LatestJobWorker::Delivery& result) {
    picture_->clear();
    text_->clear();
    remark_->clear();
    error_->clear();
    try {
        result();
        valid_ = true;
    } catch (const app::InputError& error) {
        refused(error.diagnostic());
        showError(sentenceOf(error));
    } catch (const std::exception& error) {
        showError(sentenceOf(error));
    }
    accept_->setEnabled(valid_);
}

void PreviewDialog::accept() {
    TextField::commitFocused();
    if (delay_.isActive()) refresh();
    worker_.waitUntilIdle();
    if (!valid_) {
        refreshSoon();
        return;
    }
    try {
        if (finish()) QDialog::accept();
    } catch (const std::exception& error) {
        error_->setText(sentenceOf(error));
    }
}

}  // namespace phantomscope::ui
