#include "ui/measure/measure_table.h"

#include "app/io/tables/spreadsheet_text.h"
#include "ui/widgets/widget_factory.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>

namespace phantomscope::ui {

MeasureTable::MeasureTable(MeasureState& state) : state_(state) {
    setObjectName("readings");
    setAccessibleName(tr("Measurements"));
    setSelectionBehavior(SelectRows);
    setEditTriggers(DoubleClicked);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMaximumSectionSize(14 * fontMetrics().height());

    connect(&state, &MeasureState::readingsChanged, this, &MeasureTable::refresh);
    connect(&state, &MeasureState::selectionChanged, this, &MeasureTable::refresh);
    connect(&state.editor(), &Editor::sceneChanged, this, &MeasureTable::refresh);
    connect(this, &QTableWidget::currentCellChanged, this, [this](int row) {
        if (refreshing_ || row < 0) return;
        const QScopedValueRollback guard(refreshing_, true);
        state_.select(row);
        Q_EMIT chosen(row);
    });
    connect(this, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
        if (refreshing_) return;
        app::Measurements all = state_.measurements();
        all.at(item->row()).name = item->text().toStdString();
        state_.editor().document().setMeasurements(std::move(all), tr("Rename a Measurement"));
    });
}

app::Indices MeasureTable::selectedRows() const {
    app::Indices rows;
    for (const QModelIndex& index : selectionModel()->selectedRows()) rows.push_back(index.row());
    return rows;
}

QString MeasureTable::text() const {
    QString all;
    for (const std::vector<std::string>& row : cells()) {
        QStringList line{toQt(app::textCell(row.front(), '\t'))};
        for (const std::string& cell : std::span(row).subspan(1)) line << toQt(cell);
        all += line.join('\t') + '\n';
    }
    return all;
}

bool MeasureTable::event(QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (event->type() != QEvent::ShortcutOverride ||
        (key->key() != Qt::Key_Delete && !key->matches(QKeySequence::Copy)))
        return QTableWidget::event(event);
    event->accept();
    return true;
}

void MeasureTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) return QApplication::clipboard()->setText(text());
    event->key() == Qt::Key_Delete ? state_.remove(selectedRows()) : QTableWidget::keyPressEvent(event);
}

void MeasureTable::refresh() {
    if (refreshing_ || (state_.measurements().empty() && rowCount() == 0)) return;
    const QScopedValueRollback guard(refreshing_, true);
    const std::vector<std::vector<std::string>> rows = cells();
    const int columns = static_cast<int>(rows.front().size());
    setColumnCount(columns);
    setRowCount(static_cast<int>(rows.size()) - 1);
    QStringList headings;
    for (const std::string& heading : rows.front()) headings << toQt(heading);
    setHorizontalHeaderLabels(headings);
    for (int column = 0; column < columns; ++column) {
        const Qt::Alignment alignment =
            (column == 0 || column + 2 >= columns ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
        horizontalHeaderItem(column)->setTextAlignment(alignment);
        for (int row = 0; row < rowCount(); ++row) {
            if (item(row, column) == nullptr) setItem(row, column, new QTableWidgetItem);
            QTableWidgetItem& cell = *item(row, column);
            cell.setText(toQt(rows[row + 1][column]));
            cell.setTextAlignment(alignment);
            cell.setFlags(cell.flags().setFlag(Qt::ItemIsEditable, column == 0));
        }
    }
    resizeColumnsToContents();
    const std::optional<std::size_t> selected = state_.selected();
    if (selected && static_cast<int>(*selected) != currentRow()) selectRow(static_cast<int>(*selected));
    if (!selected) setCurrentItem(nullptr);
}

}  // namespace phantomscope::ui
