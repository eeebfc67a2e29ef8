#include "ui/panels/field_form.h"

#include <QCheckBox>

#include "app/errors.h"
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
    for (const app::Field& field : app::fieldsOf(section)) {
        if (field.inEditor && !field.defaultOnly) addField(field);
    }
    connect(&document, &Document::sceneChanged, this, &FieldForm::refresh);
    connect(&document, &Document::selectionChanged, this, &FieldForm::refresh);
    refresh();
}

void FieldForm::addField(const app::Field& field) {
    QLabel* error = makeLabel({}, "error");
    error->setWordWrap(true);
    error->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    refreshers_.emplace_back([error] { error->hide(); });

    const bool vector = field.components > 1;
    const QString name = toQt(field.label);
    QLabel* label = makeLabel(vector ? QString("%1 (%2)").arg(name, toQt(field.unit)) : name);
    label->setToolTip(toolTipOf(field));
    auto* editors = new QHBoxLayout;
    editors->setSpacing(4);
    for (std::size_t component = 0; component < field.components; ++component) {
        QWidget* editor = field.kind == app::FieldKind::Text   ? makeText(field, error)
                          : field.kind == app::FieldKind::Flag ? makeFlag(field, error)
                                                               : makeNumber(field, component, error);
        const QString section = section_ == app::Section::Shape ? "shape" : toQt(app::pathOf(section_, 0));
        editor->setObjectName(section + "." + toQt(field.key) + (vector ? QString(".%1").arg(component) : ""));
        editor->setAccessibleName(vector ? name + " " + toQt(field.names[component]) : name);
        editor->setToolTip(label->toolTip());
        editors->addWidget(editor);
    }

    // Three numbers need the form's whole width.
    const int row = grid_->rowCount();
    if (field.components > 2) {
        label->setContentsMargins(0, 3, 0, 0);
        grid_->addWidget(label, row, 0, 1, 2);
        grid_->addLayout(editors, row + 1, 0, 1, 2);
    } else {
        grid_->addWidget(label, row, 0);
        grid_->addLayout(editors, row, 1);
    }
    grid_->addWidget(error, grid_->rowCount(), 0, 1, 2);
}

QWidget* FieldForm::makeText(const app::Field& field, QLabel* error) {
    auto* editor = new TextField;
    connect(editor, &TextField::typed, this,
            [this, &field, error](const QString& text) { edit(field, text.toStdString(), 0, error); });
    refreshers_.emplace_back([this, &field, editor] { editor->display(toQt(std::get<std::string>(valueOf(field)))); });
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
    static const app::Scene placeholder{.phantom = {.shapes = {app::Shape{}}}};
    if (section_ == app::Section::Shape && !document_.selected()) return field.get(placeholder, 0);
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
