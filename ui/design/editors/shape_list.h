#pragma once

#include <QListView>
#include <QWidget>

#include "ui/design/editors/shape_actions.h"
#include "ui/design/editors/shape_list_model.h"

namespace phantomscope::ui {

/// The phantom's name, its list of shapes, and buttons for the actions on them.
class ShapeList : public QWidget {
    Q_OBJECT

public:
    ShapeList(Editor& editor, ShapeActions& actions);

    /// Gives the keyboard to the list itself.
    void focusList() const;

private:
    void takeSelection();
    void showSelection();

    Editor& editor_;
    ShapeListModel* model_;
    QListView* list_;
    bool syncing_ = false;
};

}  // namespace phantomscope::ui
