#include "ui/design/editors/shape_list.h"

#include <QDropEvent>
#include <QGuiApplication>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/design/editors/field_form.h"
#include "ui/design/editors/shape_list_model.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {
namespace {

/// Adds the material and the density or CT number at the right of a row, and dims a shape that is off.
class RowDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {1, option.fontMetrics.height() + 7};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QString material = option.fontMetrics.elidedText(index.data(ShapeListModel::materialRole).toString(),
                                                               Qt::ElideRight, option.rect.width() * 3 / 10);
        const QString density =
            (material.isEmpty() ? "" : material + " · ") + index.data(ShapeListModel::valueRole).toString();
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const QColor muted = QGuiApplication::palette().color(QPalette::PlaceholderText);
        if (selected) painter->fillRect(option.rect, option.palette.highlight());

        QStyleOptionViewItem name = option;
        name.state.setFlag(QStyle::State_HasFocus, false);
        name.rect.setRight(option.rect.right() - option.fontMetrics.horizontalAdvance(density) - 12);
        if (index.data(Qt::CheckStateRole).toInt() != Qt::Checked) name.palette.setColor(QPalette::Text, muted);
        QStyledItemDelegate::paint(painter, name, index);
        painter->setPen(selected ? option.palette.color(QPalette::HighlightedText) : muted);
        painter->drawText(option.rect.adjusted(0, 0, -7, 0), Qt::AlignRight | Qt::AlignVCenter, density);
    }
};

/// Drops the whole selection as one edit, where Qt would move it row by row.
class RowView final : public QListView {
public:
    explicit RowView(Editor& editor) : editor_(editor) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        event->key() == Qt::Key_Escape ? editor_.selection().select({}) : QListView::keyPressEvent(event);
    }

    void dropEvent(QDropEvent* event) override {
        const QModelIndex under = indexAt(event->position().toPoint());
        const bool below = event->position().y() > visualRect(under).center().y();
        editor_.reorderSelected(under.isValid() ? under.row() + static_cast<int>(below) : model()->rowCount());
        stopAutoScroll();
        setState(NoState);
        viewport()->update();
    }

private:
    Editor& editor_;
};

QLayout* makeButtons(const ShapeActions::Buttons& buttons) {
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    for (QAction* action : {buttons.add, buttons.repeat}) {
        QToolButton* button = makeToolButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        row->addWidget(button);
    }
    row->addStretch();
    for (QAction* action : {buttons.duplicate, buttons.remove, buttons.up, buttons.down})
        row->addWidget(makeToolButton(action));
    return row;
}

}  // namespace

ShapeList::ShapeList(Editor& editor, const ShapeActions& actions) : editor_(editor), list_(new RowView(editor)) {
    list_->setObjectName("shapes");
    list_->setAccessibleName(tr("Shapes"));
    // A rearrangement resets the model, which must not look like the user's deselecting, nor lose the place.
    const auto scrolled = std::make_shared<int>();
    connect(&editor, &Editor::shapesAboutToBeRearranged, this, [this, scrolled] {
        syncing_ = true;
        *scrolled = list_->verticalScrollBar()->value();
    });
    list_->setModel(new ShapeListModel(editor, this));
    connect(&editor, &Editor::shapesRearranged, this, [this, scrolled] {
        list_->doItemsLayout();
        list_->verticalScrollBar()->setValue(*scrolled);
        syncing_ = false;
    });
    list_->setItemDelegate(new RowDelegate(this));
    list_->setUniformItemSizes(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setDragDropMode(QAbstractItemView::InternalMove);
    list_->setEditTriggers(QAbstractItemView::DoubleClicked);
    list_->setContextMenuPolicy(Qt::CustomContextMenu);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 0, 10, 4);
    column->setSpacing(4);
    column->addWidget(new FieldForm(editor, app::Section::Phantom));
    column->addWidget(list_);
    column->addLayout(makeButtons(actions.buttons()));

    connect(list_, &QWidget::customContextMenuRequested, this,
            [this, &actions](const QPoint& point) { actions.menu()->popup(list_->viewport()->mapToGlobal(point)); });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ShapeList::takeSelection);
    connect(&editor.selection(), &Selection::changed, this, &ShapeList::showSelection);
    connect(&editor, &Editor::sceneChanged, list_->viewport(), qOverload<>(&QWidget::update));
    connect(&actions, &ShapeActions::renameWanted, this, [this] {
        parentWidget()->show();
        list_->edit(list_->model()->index(static_cast<int>(*editor_.selection().first()), 0));
    });
}

void ShapeList::focusList() const {
    list_->setFocus();
}

void ShapeList::takeSelection() {
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    app::Indices rows;
    for (const QItemSelectionRange& range : list_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) rows.push_back(row);
    }
    std::ranges::sort(rows);
    editor_.selection().select(std::move(rows));
}

void ShapeList::showSelection() {
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    // As runs of rows, since Qt's selections are slow by the row.
    const app::Indices& rows = editor_.selection().shapes();
    const auto indexOf = [&](std::size_t place) { return list_->model()->index(static_cast<int>(rows[place]), 0); };
    QItemSelection runs;
    for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
        while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1) ++last;
        runs.select(indexOf(first), indexOf(last));
    }
    if (!rows.empty()) list_->selectionModel()->setCurrentIndex(indexOf(0), QItemSelectionModel::NoUpdate);
    list_->selectionModel()->select(runs, QItemSelectionModel::ClearAndSelect);
}

}  // namespace phantomscope::ui
