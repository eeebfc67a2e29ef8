#pragma once

#include <QComboBox>
#include <QWheelEvent>

#include "app/scene/fields.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

/// Leaves the wheel to the panel, so that scrolling past does not edit the scene.
template <class Widget>
class Steady final : public Widget {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Each item's data is its spelling in the scene file.
inline QComboBox* makeChoiceEditor(const app::Field& field) {
    auto* editor = new Steady<QComboBox>;
    for (const std::string_view name : field.names)
        editor->addItem(toQt(name).left(1).toUpper() + toQt(name).mid(1), toQt(name));
    return editor;
}

}  // namespace phantomscope::ui
