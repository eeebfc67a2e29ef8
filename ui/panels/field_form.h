#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QWidget>
#include <functional>
#include <vector>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// Editors for a section of the scene, built from the fields' declarations. Section::Shape follows the selection.
/// Each editor's object name is its field's path, without a shape's index.
class FieldForm : public QWidget {
    Q_OBJECT

public:
    FieldForm(Document& document, app::Section section);

    /// Lines up the editors of forms that stand one above the other.
    void setLabelWidth(int width) { grid_->setColumnMinimumWidth(0, width); }

private:
    void addField(const app::Field& field);
    QWidget* makeText(const app::Field& field, QLabel* error);
    QWidget* makeChoice(const app::Field& field, QLabel* error);
    QWidget* makeList(const app::Field& field, QLabel* error);
    QWidget* makeEditor(const app::Field& field, std::size_t component, QLabel* error);
    /// The distance that users often know in place of the one that the scene holds.
    void addSourceToDetector();
    QLabel* makeError();
    QWidget* makeFlag(const app::Field& field, QLabel* error);
    QWidget* makeNumber(const app::Field& field, std::size_t component, QLabel* error);
    app::FieldValue valueOf(const app::Field& field) const;
    void edit(const app::Field& field, const app::FieldValue& value, Gesture gesture, QLabel* error);
    void refresh();

    Document& document_;
    app::Section section_;
    QGridLayout* grid_;
    std::vector<std::function<void()>> refreshers_;
};

}  // namespace phantomscope::ui
