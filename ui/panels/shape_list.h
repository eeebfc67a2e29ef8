#pragma once

#include <QListView>
#include <QMenu>
#include <QWidget>

#include "ui/document/document.h"

namespace phantomscope::ui {

/// The phantom's name, its list of shapes, and the actions on them.
class ShapeList : public QWidget {
    Q_OBJECT

public:
    explicit ShapeList(Document& document);

    QMenu* menu() const { return menu_; }

private:
    QLayout* makeActions();
    /// `act` is given the selected shape, and `allowed` says whether the action suits that shape.
    QAction* addForSelection(QAction* action, const std::function<void(std::size_t)>& act,
                             const std::function<bool(std::size_t)>& allowed = {});
    void insert(std::size_t index, app::Shape shape, const QString& undoText);
    std::string unusedName(const QString& stem) const;
    void showSelection();

    Document& document_;
    QListView* list_;
    QMenu* menu_;
};

/// The selected shape's fields, or the reason why there are none.
QWidget* makeShapeProperties(Document& document);

}  // namespace phantomscope::ui
