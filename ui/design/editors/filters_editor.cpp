#include "ui/design/editors/filters_editor.h"

#include <QToolButton>

#include "ui/widgets/theme.h"

namespace phantomscope::ui {

FiltersEditor::FiltersEditor(Editor& editor) : editor_(editor), column_(new QVBoxLayout(this)) {
    column_->setContentsMargins({});
    column_->setSpacing(4);
    column_->addWidget(add_);
    connect(add_, &QPushButton::clicked, this, [this] {
        app::Sheets sheets = sheets_;
        sheets.push_back(sheets.empty() ? app::Spectrum().filters.front() : app::Sheet{"copper", 0.1});
        Q_EMIT edited(sheets, 0);
    });
}

void FiltersEditor::display(const app::Sheets& sheets) {
    sheets_ = sheets;
    while (rows_.size() < sheets.size()) addRow();
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        rows_[index].whole->setVisible(index < sheets.size());
        if (index >= sheets.size()) continue;
        rows_[index].material->display(sheets[index].material);
        rows_[index].thickness->setValue(sheets[index].thicknessMm);
    }
    add_->setEnabled(sheets.size() < app::maxFilters);
}

void FiltersEditor::addRow() {
    const std::size_t index = rows_.size();
    const app::Range range = app::fieldOf(&app::Sheet::thicknessMm).range;
    const FilterRow& row = rows_.emplace_back(
        FilterRow{new QWidget, new MaterialButton(editor_), new NumberField({"", "mm", range, 0.05})});
    row.material->setAccessibleName(tr("The material of filter %1").arg(index + 1));
    row.thickness->setAccessibleName(tr("The thickness of filter %1").arg(index + 1));
    row.thickness->setObjectName(QString("filter %1").arg(index));
    auto* remove = new QToolButton;
    remove->setIcon(themedIcon("delete"));
    remove->setAutoRaise(true);
    remove->setToolTip(tr("Remove this filter"));
    remove->setAccessibleName(remove->toolTip());
    auto* parts = new QHBoxLayout(row.whole);
    parts->setContentsMargins({});
    parts->setSpacing(4);
    parts->addWidget(row.material, 1);
    parts->addWidget(row.thickness, 1);
    parts->addWidget(remove);
    column_->insertWidget(static_cast<int>(index), row.whole);

    const auto propose = [this, index](const std::function<void(app::Sheets&)>& change, Gesture gesture) {
        app::Sheets sheets = sheets_;
        if (index < sheets.size()) change(sheets);
        Q_EMIT edited(sheets, gesture);
    };
    connect(row.material, &MaterialButton::chosen, this, [propose, index](const std::string& name) {
        propose([&](app::Sheets& sheets) { sheets[index].material = name; }, 0);
    });
    connect(row.thickness, &NumberField::edited, this, [propose, index](double mm, Gesture gesture) {
        propose([&](app::Sheets& sheets) { sheets[index].thicknessMm = mm; }, gesture);
    });
    connect(row.thickness, &NumberField::unreadable, this, &FiltersEditor::unreadable);
    connect(remove, &QToolButton::clicked, this, [propose, index] {
        propose([&](app::Sheets& sheets) { sheets.erase(sheets.begin() + static_cast<std::ptrdiff_t>(index)); }, 0);
    });
}

}  // namespace phantomscope::ui
