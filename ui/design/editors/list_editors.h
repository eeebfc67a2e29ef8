// Editors for the fields that are lists.
#pragma once

#include <QVBoxLayout>
#include <QWidget>

#include "ui/document/editor.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {

/// Shows a list's numbers and proposes new ones. Its owner calls setNumbers.
class ListEditor : public QWidget {
    Q_OBJECT

public:
    virtual void setNumbers(const app::Numbers& numbers) = 0;

Q_SIGNALS:
    void edited(const app::Numbers& numbers, Gesture gesture);
    void unreadable(const QString& message);
};

/// A row of number boxes for each plane.
ListEditor* makeClipPlaneEditor(const app::Field& field);

/// A button that opens the list as text, with one entry to a line. An empty text removes the list.
ListEditor* makeTextListEditor(const Editor& editor, const app::Field& field);

}  // namespace phantomscope::ui
