#include "ui/panels/field_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QWheelEvent>

#include "app/errors.h"
#include "ui/panels/list_editors.h"
#include "ui/widgets/common.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {
namespace {

QString toolTipOf(const app::Field& field) {
    QString tip = toQt(field.help) + ".";
    if (field.kind == app::FieldKind::Real || field.kind == app::FieldKind::Whole) {
        tip += FieldForm::tr("\nType a value, or drag sideways: finer with Shift, coarser with Ctrl.");
    }
    return plainToolTip(tip + FieldForm::tr("\nIn the scene file: %1").arg(toQt(field.key)));
}

/// Leaves the wheel to the panel, so that scrolling past does not edit the scene.
class SteadyComboBox final : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

void showError(QLabel* label, const QString& message) {
    label->setText(message);
    label->show();
}

}  // namespace

FieldForm::FieldForm(Document& document, app::Section section)
    : document_(document), section_(section), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(4);
    grid_->setColumnStretch(1, 1);
    for (const app::Field& field : app::fieldsOf(section)) addField(field);
    if (section == app::Section::Scanner) addSourceToDetector();
    connect(&document, &Document::sceneChanged, this, &FieldForm::refresh);
    connect(&document, &Document::selectionChanged, this, &FieldForm::refresh);
    refresh();
}

QLabel* FieldForm::makeError() {
    QLabel* error = makeLabel({}, "error");
    error->setWordWrap(true);
    error->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    refreshers_.emplace_back([error] { error->hide(); });
    return error;
}

void FieldForm::addSourceToDetector() {
    const app::Field& stored = *app::findField(section_, "axis_to_detector_mm");
    const app::Field& source = *app::findField(section_, "source_to_axis_mm");
    QLabel* error = makeError();
    QLabel* label = makeLabel(tr("Source to detector"));
    auto* editor = new NumberField({"", "mm", {0, 2e7}, stored.step});
    editor->setObjectName("source to detector");
    editor->setAccessibleName(label->text());
    editor->setToolTip(plainToolTip(tr("The sum of the two distances above. Changing it moves the detector.")));
    const int row = grid_->rowCount();
    grid_->addWidget(label, row, 0);
    grid_->addWidget(editor, row, 1);
    grid_->addWidget(error, row + 1, 0, 1, 2);

    const app::Scanner& scanner = document_.scene().scanner;
    connect(editor, &NumberField::unreadable, error, [error](const QString& message) { showError(error, message); });
    connect(editor, &NumberField::edited, this, [this, &stored, &scanner, error](double value, Gesture gesture) {
        if (value >= scanner.sourceToAxisMm) {
            edit(stored, app::Numbers{formatNumber(value - scanner.sourceToAxisMm, 13).toDouble()}, gesture, error);
            return;
        }
        const QString advice = value < 0 ? "; " + toQt(stored.ifNegative) : "";
        showError(error, tr("Source to detector must be at least source to axis, %1 mm%2.")
                             .arg(formatNumber(scanner.sourceToAxisMm), advice));
    });
    refreshers_.emplace_back([this, &source, &scanner, label, editor] {
        editor->setValue(scanner.sourceToAxisMm + scanner.axisToDetectorMm);
        label->setVisible(source.applies(document_.scene(), 0));
        editor->setVisible(!label->isHidden());
    });
}

QWidget* FieldForm::makeEditor(const app::Field& field, std::size_t component, QLabel* error) {
    switch (field.kind) {
        case app::FieldKind::Text:
            return makeText(field, error);
        case app::FieldKind::Flag:
            return makeFlag(field, error);
        case app::FieldKind::Choice:
            return makeChoice(field, error);
        case app::FieldKind::List:
            return makeList(field, error);
        default:
            return makeNumber(field, component, error);
    }
}

void FieldForm::addField(const app::Field& field) {
    QLabel* error = makeError();
    const bool list = field.kind == app::FieldKind::List;
    const bool vector = field.components > 1 && !list;
    const QString name = toQt(field.label);
    QLabel* label = makeLabel(vector ? QString("%1 (%2)").arg(name, toQt(field.unit)) : name);
    label->setToolTip(toolTipOf(field));
    auto* holder = new QWidget;
    auto* editors = new QHBoxLayout(holder);
    editors->setContentsMargins({});
    editors->setSpacing(4);
    for (std::size_t component = 0; component < (vector ? field.components : 1); ++component) {
        QWidget* editor = makeEditor(field, component, error);
        const QString section = section_ == app::Section::Shape ? "shape" : toQt(app::pathOf(section_, 0));
        editor->setObjectName(section + "." + toQt(field.key) + (vector ? QString(".%1").arg(component) : ""));
        editor->setAccessibleName(vector ? name + " " + toQt(field.names[component]) : name);
        editor->setToolTip(label->toolTip());
        editors->addWidget(editor);
    }

    // Three numbers need the form's whole width.
    const int row = grid_->rowCount();
    if (list ? section_ == app::Section::Shape : field.components > 2) {
        label->setContentsMargins(0, 3, 0, 0);
        grid_->addWidget(label, row, 0, 1, 2);
        grid_->addWidget(holder, row + 1, 0, 1, 2);
    } else {
        grid_->addWidget(label, row, 0);
        grid_->addWidget(holder, row, 1);
    }
    grid_->addWidget(error, grid_->rowCount(), 0, 1, 2);
    if (field.applies == nullptr) return;
    refreshers_.emplace_back([this, &field, label, holder] {
        const bool noShape = section_ == app::Section::Shape && !document_.selected();
        label->setVisible(!noShape && field.applies(document_.scene(), document_.selected().value_or(0)));
        holder->setVisible(!label->isHidden());
    });
}

QWidget* FieldForm::makeText(const app::Field& field, QLabel* error) {
    auto* editor = new TextField;
    connect(editor, &TextField::typed, this,
            [this, &field, error](const QString& text) { edit(field, text.toStdString(), 0, error); });
    refreshers_.emplace_back([this, &field, editor] { editor->display(toQt(std::get<std::string>(valueOf(field)))); });
    return editor;
}

QWidget* FieldForm::makeChoice(const app::Field& field, QLabel* error) {
    auto* editor = new SteadyComboBox;
    for (const std::string_view name : field.names)
        editor->addItem(toQt(name).left(1).toUpper() + toQt(name).mid(1), toQt(name));
    connect(editor, &QComboBox::activated, this,
            [this, &field, error](int index) { edit(field, std::string(field.names.at(index)), 0, error); });
    refreshers_.emplace_back([this, &field, editor] {
        editor->setCurrentIndex(editor->findData(toQt(std::get<std::string>(valueOf(field)))));
    });
    return editor;
}

QWidget* FieldForm::makeList(const app::Field& field, QLabel* error) {
    ListEditor* editor =
        section_ == app::Section::Shape ? makeClipPlaneEditor(field) : makeTextListEditor(document_, field);
    connect(editor, &ListEditor::edited, this, [this, &field, error](const app::Numbers& numbers, Gesture gesture) {
        edit(field, numbers, gesture, error);
    });
    connect(editor, &ListEditor::unreadable, error, [error](const QString& message) { showError(error, message); });
    refreshers_.emplace_back([this, &field, editor] { editor->setNumbers(std::get<app::Numbers>(valueOf(field))); });
    return editor;
}

QWidget* FieldForm::makeFlag(const app::Field& field, QLabel* error) {
    auto* editor = new QCheckBox;
    connect(editor, &QCheckBox::clicked, this, [this, &field, error](bool on) { edit(field, on, 0, error); });
    refreshers_.emplace_back([this, &field, editor] { editor->setChecked(std::get<bool>(valueOf(field))); });
    return editor;
}

QWidget* FieldForm::makeNumber(const app::Field& field, std::size_t component, QLabel* error) {
    const bool vector = field.components > 1;
    auto* editor = new NumberField({vector ? toQt(field.names[component]) : "", vector ? "" : toQt(field.unit),
                                    field.range, field.step, field.kind == app::FieldKind::Whole});
    connect(editor, &NumberField::edited, this, [this, &field, component, error](double value, Gesture gesture) {
        // The other components come from the scene, not from their rounded text.
        auto numbers = std::get<app::Numbers>(valueOf(field));
        numbers[component] = value;
        edit(field, numbers, gesture, error);
    });
    connect(editor, &NumberField::unreadable, error, [error](const QString& message) { showError(error, message); });
    refreshers_.emplace_back([this, &field, component, editor] {
        editor->setValue(std::get<app::Numbers>(valueOf(field))[component]);
        if (field.stepIn != nullptr) editor->setStep(field.stepIn(document_.scene()));
    });
    return editor;
}

app::FieldValue FieldForm::valueOf(const app::Field& field) const {
    if (section_ == app::Section::Shape && !document_.selected()) return app::defaultOf(field);
    return field.get(document_.scene(), document_.selected().value_or(0));
}

void FieldForm::edit(const app::Field& field, const app::FieldValue& value, Gesture gesture, QLabel* error) {
    if (section_ == app::Section::Shape && !document_.selected()) return;
    try {
        document_.setField(field, document_.selected().value_or(0), value, gesture);
        error->hide();
    } catch (const app::InputError& refusal) {
        showError(error, sentenceOf(refusal));
    }
}

void FieldForm::refresh() {
    for (const auto& refresher : refreshers_) refresher();
}

}  // namespace phantomscope::ui
