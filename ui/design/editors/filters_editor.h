#pragma once

#include <QVBoxLayout>

#include "ui/design/editors/material_button.h"
#include "ui/widgets/number_field.h"

namespace phantomscope::ui {

/// A row for each of the tube's filters. It only proposes a list: its owner calls `display`.
class FiltersEditor : public QWidget {
    Q_OBJECT

public:
    explicit FiltersEditor(Editor& editor);

    void display(const app::Sheets& sheets);

Q_SIGNALS:
    void edited(const app::Sheets& sheets, Gesture gesture);
    void unreadable(const QString& message);

private:
    struct FilterRow {
        QWidget* whole;
        MaterialButton* material;
        NumberField* thickness;
    };

    void addRow();

    Editor& editor_;
    QVBoxLayout* column_;
    QPushButton* add_ = new QPushButton(tr("Add a filter"));
    app::Sheets sheets_;
    std::vector<FilterRow> rows_;  ///< A spare one is hidden, since its own button may have asked for that.
};

}  // namespace phantomscope::ui
