#include "ui/design/editors/field_form.h"

#include <QCheckBox>

#include "app/base/errors.h"
#include "app/scene/transforms.h"
#include "ui/design/editors/filters_editor.h"
#include "ui/design/editors/list_editors.h"
#include "ui/design/editors/material_button.h"
#include "ui/design/editors/shape_material.h"
#include "ui/widgets/number_field.h"
#include "ui/widgets/steady.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

QString toolTipOf(const app::Field& field) {
    QString tip = toQt(field.help) + ".";
    if (field.kind == app::FieldKind::Real || field.kind == app::FieldKind::Whole) {
        tip += FieldForm::tr(
            "\nType a value, such as 15/2 or 2 cm, or drag sideways: finer with Shift, coarser with Ctrl.");
    }
    return plainToolTip(tip + FieldForm::tr("\nIn the scene file: %1").arg(toQt(field.key)));
}

void showError(QLabel* label, const QString& message) {
    label->setText(message);
    label->show();
}

void attempt(QLabel* error, const std::function<void()>& act) {
    try {
        act();
        error->hide();
    } catch (const app::InputError& refusal) {
        showError(error, sentenceOf(refusal));
    }
}

}  // namespace

FieldForm::FieldForm(Editor& editor, app::Section section, const std::vector<std::string_view>& keys)
    : editor_(editor), section_(section), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(4);
    grid_->setColumnStretch(1, 1);
    const std::span<const app::Field> all = app::fieldsOf(section);
    for (std::size_t place = 0; place < (keys.empty() ? all.size() : keys.size()); ++place) {
        const app::Field& field = keys.empty() ? all[place] : *std::ranges::find(all, keys[place], &app::Field::key);
        &field == &app::fieldOf(&app::Shape::halfAxesMm) ? addSize() : addField(field);
        for (const DerivedField& derived : derivedFields()) {
            if (derived.section == section && derived.after == field.key) addDerived(derived);
        }
    }
    connect(&editor, &Editor::sceneChanged, this, &FieldForm::refresh);
    if (app::isOfShape(section)) connect(&editor.selection(), &Selection::changed, this, &FieldForm::refresh);
    refresh();
}

QLabel* FieldForm::makeError() {
    QLabel* error = makeLabel({}, "error");
    error->setWordWrap(true);
    error->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    refreshers_.emplace_back([error] { error->hide(); });
    return error;
}

void FieldForm::addDerived(const DerivedField& field) {
    QLabel* error = makeError();
    QLabel* label = makeLabel(field.label);
    auto* editor = new NumberField(field.options);
    editor->setObjectName(field.name);
    editor->setAccessibleName(field.label);
    for (QWidget* part : std::initializer_list<QWidget*>{label, editor}) part->setToolTip(plainToolTip(field.help));
    const int row = grid_->rowCount();
    grid_->addWidget(label, row, 0);
    grid_->addWidget(editor, row, 1);
    grid_->addWidget(error, row + 1, 0, 1, 2);
    const auto get = [this, &field, label, editor] {
        Values values = field.values(editor_);
        label->setVisible(!values.empty());
        editor->setVisible(!values.empty());
        return values;
    };
    tie(editor, error, get,
        [this, &field](const Values& values, Gesture gesture) { field.set(editor_, values, gesture); });
}

QWidget* FieldForm::makeEditor(const app::Field& field, std::size_t component, QLabel* error) {
    switch (field.kind) {
        case app::FieldKind::Text:
            return field.namesMaterial ? makeMaterial(field, error) : makeText(field, error);
        case app::FieldKind::SheetList:
            return makeSheets(field, error);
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
    QLabel* label = makeLabel(vector && !field.unit.empty() ? QString("%1 (%2)").arg(name, toQt(field.unit)) : name);
    label->setToolTip(toolTipOf(field));
    auto* holder = new QWidget;
    auto* editors = new QHBoxLayout(holder);
    editors->setContentsMargins({});
    editors->setSpacing(4);
    for (std::size_t component = 0; component < (vector ? field.components : 1); ++component) {
        QWidget* editor = makeEditor(field, component, error);
        const QString section = toQt(app::pathOf(section_, 0)).replace("phantom.shapes.0", "shape");
        editor->setObjectName(section + "." + toQt(field.key) + (vector ? QString(".%1").arg(component) : ""));
        editor->setAccessibleName(vector ? name + " " + toQt(field.names[component]) : name);
        editor->setToolTip(label->toolTip());
        editors->addWidget(editor);
    }

    // Three numbers need the form's whole width, and so do two beside a long label.
    const bool isWide = field.components > 2 || (vector && label->text().size() > 18);
    const int row = grid_->rowCount();
    if (list ? section_ == app::Section::Shape : isWide || field.kind == app::FieldKind::SheetList) {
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
        label->setVisible(
            std::ranges::any_of(subjects(), [&](std::size_t shape) { return field.applies(editor_.scene(), shape); }));
        holder->setVisible(!label->isHidden());
    });
}

QWidget* FieldForm::makeText(const app::Field& field, QLabel* error) {
    auto* editor = new TextField;
    connect(editor, &TextField::typed, this, [this, &field, error](const QString& text) {
        if (section_ != app::Section::Shape) return edit(field, text.toStdString(), 0, error);
        attempt(error, [&] { editor_.renameSelected(text.toStdString()); });
    });
    refreshers_.emplace_back([this, &field, editor] {
        const bool mixed = isMixed(field);
        editor->setPlaceholderText(mixed ? tr("mixed") : QString());
        editor->display(mixed ? QString() : toQt(std::get<std::string>(valueOf(field))));
    });
    return editor;
}

QWidget* FieldForm::makeMaterial(const app::Field& field, QLabel* error) {
    auto* button = new MaterialButton(editor_);
    connect(button, &MaterialButton::chosen, this, [this, &field, error](const std::string& name) {
        if (section_ != app::Section::Shape) return edit(field, name, 0, error);
        attempt(error, [&] { giveMaterialToSelection(editor_, name, this); });
    });
    refreshers_.emplace_back([this, &field, button] {
        button->display(isMixed(field) ? std::nullopt : std::optional(std::get<std::string>(valueOf(field))));
    });
    return button;
}

QWidget* FieldForm::makeSheets(const app::Field& field, QLabel* error) {
    auto* editor = new FiltersEditor(editor_);
    connect(editor, &FiltersEditor::edited, this,
            [this, &field, error](const app::Sheets& sheets, Gesture gesture) { edit(field, sheets, gesture, error); });
    connect(editor, &FiltersEditor::unreadable, error, [error](const QString& message) { showError(error, message); });
    refreshers_.emplace_back([this, &field, editor] { editor->display(std::get<app::Sheets>(valueOf(field))); });
    return editor;
}

QWidget* FieldForm::makeChoice(const app::Field& field, QLabel* error) {
    QComboBox* editor = makeChoiceEditor(field);
    editor->setPlaceholderText(tr("mixed"));
    connect(editor, &QComboBox::activated, this, [this, &field, error, editor](int index) {
        const std::string choice(field.names.at(index));
        if (!choiceHandler_ || !choiceHandler_(choice)) edit(field, choice, 0, error);
        // The choice may have been refused.
        if (!isMixed(field)) editor->setCurrentIndex(editor->findData(toQt(std::get<std::string>(valueOf(field)))));
    });
    refreshers_.emplace_back([this, &field, editor] {
        editor->setCurrentIndex(isMixed(field) ? -1 : editor->findData(toQt(std::get<std::string>(valueOf(field)))));
    });
    return editor;
}

QWidget* FieldForm::makeList(const app::Field& field, QLabel* error) {
    ListEditor* editor =
        section_ == app::Section::Shape ? makeClipPlaneEditor(field) : makeTextListEditor(editor_, field);
    connect(editor, &ListEditor::edited, this, [this, &field, error](const app::Numbers& numbers, Gesture gesture) {
        edit(field, numbers, gesture, error);
    });
    connect(editor, &ListEditor::unreadable, error, [error](const QString& message) { showError(error, message); });
    refreshers_.emplace_back([this, &field, editor] {
        // One list cannot stand for several that differ, and editing it would lose the others.
        const bool mixed = isMixed(field);
        editor->setEnabled(!mixed);
        editor->setNumbers(mixed ? app::Numbers() : std::get<app::Numbers>(valueOf(field)));
    });
    return editor;
}

QWidget* FieldForm::makeFlag(const app::Field& field, QLabel* error) {
    auto* editor = new QCheckBox;
    connect(editor, &QCheckBox::clicked, this, [this, &field, error](bool on) { edit(field, on, 0, error); });
    refreshers_.emplace_back([this, &field, editor] {
        const bool mixed = isMixed(field);
        editor->setCheckState(mixed                            ? Qt::PartiallyChecked
                              : std::get<bool>(valueOf(field)) ? Qt::Checked
                                                               : Qt::Unchecked);
        editor->setTristate(mixed);
    });
    return editor;
}

QWidget* FieldForm::makeNumber(const app::Field& field, std::size_t component, QLabel* error) {
    const bool vector = field.components > 1;
    auto* editor =
        new NumberField({vector ? toQt(field.names[component]) : "", vector ? "" : toQt(field.unit), field.range,
                         field.step, field.kind == app::FieldKind::Whole, vector ? toQt(field.unit) : ""});
    if (&field == &app::fieldOf(&app::Shape::density)) {
        editor->setOtherReader([this, error, editor](QString text) {
            const auto hu = app::huIn(text.replace(editor->locale().decimalPoint(), ".").toStdString());
            if (hu) attempt(error, [&] { setCtNumbers(editor_, Values(subjects().size(), *hu), 0); });
            return hu.has_value();
        });
    }
    const auto get = [this, &field, component, editor] {
        if (field.stepIn != nullptr) editor->setStep(field.stepIn(editor_.scene()));
        Values values;
        values.reserve(subjects().size());
        for (const std::size_t shape : subjects()) values.push_back(field.number(editor_.scene(), shape, component));
        return values;
    };
    tie(editor, error, get, [this, &field, component](const Values& values, Gesture gesture) {
        const auto valueFor = [&](std::size_t place) {
            // The other components come from the scene, not from their rounded text.
            auto numbers = std::get<app::Numbers>(field.get(editor_.scene(), subjects()[place]));
            numbers[component] = values[place];
            return numbers;
        };
        store(field, valueFor, gesture);
    });
    return editor;
}

void FieldForm::tie(NumberField* editor, QLabel* error, const std::function<Values()>& get,
                    const std::function<void(const Values&, Gesture)>& set) {
    connect(editor, &NumberField::unreadable, error, [error](const QString& message) { showError(error, message); });
    connect(editor, &NumberField::edited, this, [this, error, get, set](double value, Gesture gesture) {
        if (gesture == 0 || std::exchange(gesture_, gesture) != gesture) gestureStart_ = get();
        if (gestureStart_.empty()) return;
        const double first = gestureStart_.front();
        Values values = gestureStart_;
        for (double& each : values) {
            if (gesture == 0 || each == first) {
                each = value;
            } else if (value != first) {
                each = app::tidy(each + value - first, std::abs(each) + std::abs(value));
            }
        }
        attempt(error, [&] { set(values, gesture); });
    });
    refreshers_.emplace_back([editor, get] {
        const Values values = get();
        editor->setValue(values.empty() ? 0 : values.front());
        editor->setMixed(std::ranges::adjacent_find(values, std::not_equal_to()) != values.end());
    });
}

const app::Indices& FieldForm::subjects() const {
    static const app::Indices any{0};
    return app::isOfShape(section_) ? editor_.selection().shapes() : any;
}

app::FieldValue FieldForm::valueOf(const app::Field& field) const {
    return subjects().empty() ? app::defaultOf(field) : field.get(editor_.scene(), subjects().front());
}

bool FieldForm::isMixed(const app::Field& field) const {
    const app::FieldValue first = valueOf(field);
    return std::ranges::any_of(subjects(),
                               [&](std::size_t shape) { return field.get(editor_.scene(), shape) != first; });
}

void FieldForm::store(const app::Field& field, const std::function<app::FieldValue(std::size_t)>& valueFor,
                      Gesture gesture) {
    if (!app::isOfShape(section_)) {
        editor_.document().setField(field, 0, valueFor(0), gesture);
        return;
    }
    app::Scene edited{.phantom = {.shapes = app::shapesAt(editor_.shapes(), subjects())}};
    for (std::size_t place = 0; place < subjects().size(); ++place) {
        const app::FieldValue value = valueFor(place);
        editor_.document().checkField(field, value);
        field.set(edited, place, value);
    }
    editor_.document().editShapes(app::ShapeEdit::replacing(subjects(), std::move(edited.phantom.shapes)),
                                  tr("Change %1").arg(toQt(field.label)), gesture);
}

void FieldForm::edit(const app::Field& field, const app::FieldValue& value, Gesture gesture, QLabel* error) {
    attempt(error, [&] {
        store(
            field, [&](std::size_t /*place*/) { return value; }, gesture);
    });
}

void FieldForm::refresh() {
    // Out of sight it waits, except in a window that has yet to open and needs its true size.
    if (!isVisible() && window()->isVisible()) return;
    for (const auto& refresher : refreshers_) refresher();
}

}  // namespace phantomscope::ui
