#include "ui/design/editors/list_editors.h"

#include <QAction>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLocale>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

#include "app/base/errors.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

class ClipPlaneEditor final : public ListEditor {
public:
    explicit ClipPlaneEditor(const app::Field& field) : field_(field), column_(new QVBoxLayout(this)) {
        column_->setContentsMargins({});
        add_->setObjectName("add clip plane");
        column_->addWidget(add_);
        connect(add_, &QPushButton::clicked, this, [this] {
            TextField::commitFocused();
            app::Numbers numbers = numbers_;
            numbers.insert(numbers.end(), {0, 0, 1, 0});
            Q_EMIT edited(numbers, 0);
            // Once the new row has been laid out.
            QTimer::singleShot(30, this, [this] {
                for (QWidget* around = this; around != nullptr; around = around->parentWidget()) {
                    if (auto* scroller = qobject_cast<QScrollArea*>(around)) scroller->ensureWidgetVisible(add_);
                }
            });
        });
    }

    void setNumbers(const app::Numbers& numbers) override {
        numbers_ = numbers;
        const std::size_t planes = numbers.size() / 4;
        // Rows are hidden and never deleted, since one may be in the middle of its own click.
        while (rows_.size() < planes) addRow();
        for (std::size_t row = 0; row < rows_.size(); ++row) rows_[row]->setVisible(row < planes);
        for (std::size_t index = 0; index < numbers.size(); ++index) boxes_[index]->setValue(numbers[index]);
        add_->setEnabled(planes < field_.maxEntries);
    }

private:
    void addRow() {
        auto* row = rows_.emplace_back(new QWidget);
        auto* grid = new QGridLayout(row);
        grid->setContentsMargins({});
        grid->setSpacing(4);
        const auto first = static_cast<std::ptrdiff_t>(boxes_.size());
        for (const QString prefix : {"nx", "ny", "nz", "offset"}) {
            const std::size_t index = boxes_.size();
            const bool isOffset = index % 4 == 3;
            auto* box = boxes_.emplace_back(
                new NumberField({prefix, isOffset ? "mm" : "", field_.range, isOffset ? 0.5 : 0.02}));
            box->setObjectName(QString("clip plane %1 %2").arg(rows_.size()).arg(prefix));
            box->setAccessibleName(box->objectName());
            box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(box, isOffset ? 1 : 0, isOffset ? 0 : static_cast<int>(index % 4), 1, isOffset ? 2 : 1);
            grid->setColumnStretch(static_cast<int>(index % 3), 1);
            connect(box, &NumberField::unreadable, this, &ListEditor::unreadable);
            connect(box, &NumberField::edited, this, [this, index](double value, Gesture gesture) {
                app::Numbers numbers = numbers_;
                if (index >= numbers.size()) return;
                numbers[index] = value;
                Q_EMIT edited(numbers, gesture);
            });
        }
        QAction* remove = makeAction(row, tr("Remove This Clip Plane"), {}, "delete");
        grid->addWidget(makeToolButton(remove), 1, 2, Qt::AlignRight);
        connect(remove, &QAction::triggered, this, [this, first] {
            TextField::commitFocused();
            app::Numbers numbers = numbers_;
            numbers.erase(numbers.begin() + first, numbers.begin() + first + 4);
            Q_EMIT edited(numbers, 0);
        });
        column_->insertWidget(column_->count() - 1, row);
    }

    const app::Field& field_;
    QVBoxLayout* column_;
    QPushButton* add_ = new QPushButton(tr("Add a clip plane"));
    app::Numbers numbers_;
    std::vector<QWidget*> rows_;
    std::vector<NumberField*> boxes_;
};

/// A comma only ever separates here, and a line holds whole entries, so that "1,5" cannot pass for one number.
app::Numbers parseList(const QString& text, const app::Field& field) {
    app::Numbers numbers;
    int lineNumber = 0;
    for (const QString& line : text.split('\n')) {
        ++lineNumber;
        const QStringList words = line.split(QRegularExpression("[\\s,;]+"), Qt::SkipEmptyParts);
        if (!words.empty() && words.size() != static_cast<qsizetype>(field.components)) {
            throw app::InputError("line {} has {} numbers, and needs {}; the decimal mark is a point", lineNumber,
                                  words.size(), field.components);
        }
        for (const QString& word : words) {
            bool valid = false;
            numbers.push_back(QString(word).replace(QChar(0x2212), '-').toDouble(&valid));
            if (!valid) throw app::InputError("line {}: {:?} is not a number", lineNumber, word.left(40).toStdString());
        }
    }
    return numbers;
}

class TextListEditor final : public ListEditor {
public:
    TextListEditor(const Editor& editor, const app::Field& field) : editor_(editor), field_(field) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(button_);
        connect(button_, &QPushButton::clicked, this, &TextListEditor::openDialog);
    }

    void setNumbers(const app::Numbers& numbers) override {
        numbers_ = numbers;
        button_->setText(numbers.empty() ? tr("None…") : tr("%1 listed…").arg(numbers.size() / field_.components));
    }

private:
    void openDialog() {
        QString text;
        for (std::size_t index = 0; index < numbers_.size(); ++index) {
            text += formatNumber(numbers_[index], QLocale::FloatingPointShortest) +
                    ((index + 1) % field_.components == 0 ? '\n' : ' ');
        }
        QDialog dialog(this);
        dialog.setWindowTitle(toQt(field_.label));
        QLabel* help = makeLabel(
            toQt(field_.help) + (field_.section == app::Section::Trajectory
                                     ? tr(". Write one view to a line. An empty list goes back to the circle or helix.")
                                     : tr(". Write one energy and its photons to a line.")));
        auto* editor = new QPlainTextEdit(text);
        editor->setTabChangesFocus(true);
        editor->setLineWrapMode(QPlainTextEdit::NoWrap);
        editor->setMinimumSize(QSize(32, 16) * fontMetrics().height());
        QLabel* error = makeLabel({}, "error");
        error->setObjectName("error");
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* column = new QVBoxLayout(&dialog);
        for (QLabel* label : {help, error}) label->setWordWrap(true);
        for (QWidget* part : std::initializer_list<QWidget*>{help, editor, error, buttons}) column->addWidget(part);
        connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
            try {
                const app::Numbers numbers = parseList(editor->toPlainText(), field_);
                editor_.document().checkField(field_, numbers);
                Q_EMIT edited(numbers, 0);
                dialog.accept();
            } catch (const app::InputError& refusal) {
                error->setText(sentenceOf(refusal));
            }
        });
        dialog.exec();
    }

    const Editor& editor_;
    const app::Field& field_;
    QPushButton* button_ = new QPushButton;
    app::Numbers numbers_;
};

}  // namespace

ListEditor* makeClipPlaneEditor(const app::Field& field) {
    return new ClipPlaneEditor(field);
}

ListEditor* makeTextListEditor(const Editor& editor, const app::Field& field) {
    return new TextListEditor(editor, field);
}

}  // namespace phantomscope::ui
