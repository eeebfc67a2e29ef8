#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QWidget>
#include <functional>
#include <vector>

#include "ui/design/editors/derived_fields.h"
#include "ui/document/editor.h"

namespace phantomscope::ui {

/// Editors for a section of the scene, built from the fields' declarations. A section of a shape edits all the selected
/// shapes: a typed number sets them all, and a drag or a step changes each by as much.
/// Each editor's object name is its field's path, without a shape's index.
class FieldForm : public QWidget {
    Q_OBJECT

public:
    /// With `keys`, it has only those fields, in that order.
    FieldForm(Editor& editor, app::Section section, const std::vector<std::string_view>& keys = {});

    /// It is asked before a choice is stored, and returns whether it has dealt with that itself.
    void setChoiceHandler(std::function<bool(const std::string& choice)> handler) {
        choiceHandler_ = std::move(handler);
    }

    /// Lines up the editors of forms that stand one above the other.
    void setLabelWidth(int width) { grid_->setColumnMinimumWidth(0, width); }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    using Values = std::vector<double>;

    void addField(const app::Field& field);
    /// The half axes, as a diameter and a height, or as a width, a depth and a height.
    void addSize();
    /// It sets the half axes from `first` up to `end`, which is asked of each shape.
    NumberField* makeSize(const QString& name, const QString& prefix, int first, int (*end)(const app::Shape&),
                          QLabel* error);
    void addDerived(const DerivedField& field);
    QWidget* makeEditor(const app::Field& field, std::size_t component, QLabel* error);
    QWidget* makeText(const app::Field& field, QLabel* error);
    QWidget* makeMaterial(const app::Field& field, QLabel* error);
    QWidget* makeSheets(const app::Field& field, QLabel* error);
    QWidget* makeChoice(const app::Field& field, QLabel* error);
    QWidget* makeList(const app::Field& field, QLabel* error);
    QWidget* makeFlag(const app::Field& field, QLabel* error);
    QWidget* makeNumber(const app::Field& field, std::size_t component, QLabel* error);
    /// Ties a box to one number of each thing that is edited.
    void tie(NumberField* editor, QLabel* error, const std::function<Values()>& get,
             const std::function<void(const Values&, Gesture)>& set);
    QLabel* makeError();

    /// The selected shapes, or outside their sections the one index that does not matter.
    const app::Indices& subjects() const;
    /// The value is that of the first subject.
    app::FieldValue valueOf(const app::Field& field) const;
    bool isMixed(const app::Field& field) const;
    /// `valueFor` is given each subject's place among them. Throws InputError.
    void store(const app::Field& field, const std::function<app::FieldValue(std::size_t)>& valueFor, Gesture gesture);
    void edit(const app::Field& field, const app::FieldValue& value, Gesture gesture, QLabel* error);
    void refresh();

    Editor& editor_;
    app::Section section_;
    QGridLayout* grid_;
    std::vector<std::function<void()>> refreshers_;
    std::function<bool(const std::string&)> choiceHandler_;
    Gesture gesture_ = 0;
    Values gestureStart_;
};

}  // namespace phantomscope::ui
