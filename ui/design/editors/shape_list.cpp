#include "ui/design/editors/shape_list.h"

#include <QDropEvent>
#include <QGuiApplication>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/base/errors.h"
#include "ui/design/editors/field_form.h"
#include "ui/design/editors/shape_list_model.h"
#include "ui/views/shape_colour.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {
namespace {

constexpr int indentPixels = 14;

/// Indents a row, adds its colour, material and density or CT number at the right, and dims a shape that is off. A
/// group gets the arrow that folds it.
class RowDelegate final : public QStyledItemDelegate {
public:
    RowDelegate(const Editor& editor, ShapeListModel& model)
        : QStyledItemDelegate(&model), editor_(editor), model_(model) {}

    /// The part of a row that holds its box and its name.
    QStyleOptionViewItem indented(QStyleOptionViewItem option, const QModelIndex& index) const {
        const ShapeListModel::Row& row = model_.rows().at(index.row());
        option.rect.setLeft(option.rect.left() +
                            indentPixels *
                                static_cast<int>(row.shapes.depth + (row.isGroup || row.shapes.depth > 0 ? 1 : 0)));
        return option;
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override {
        QStyledItemDelegate::updateEditorGeometry(editor, indented(option, index), index);
    }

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

        QStyleOptionViewItem name = indented(option, index);
        const app::Group* group = model_.groupAt(index.row());
        name.font.setBold(group != nullptr);
        name.state.setFlag(QStyle::State_HasFocus, false);
        name.rect.setRight(option.rect.right() - option.fontMetrics.horizontalAdvance(density) -
                           (group != nullptr && group->locked ? 42 : 24));
        if (index.data(Qt::CheckStateRole).toInt() == Qt::Unchecked) name.palette.setColor(QPalette::Text, muted);
        QStyledItemDelegate::paint(painter, name, index);
        painter->setPen(selected ? option.palette.color(QPalette::HighlightedText) : muted);
        painter->drawText(option.rect.adjusted(0, 0, -20, 0), Qt::AlignRight | Qt::AlignVCenter, density);

        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        const double middle = QRectF(option.rect).center().y();
        if (group != nullptr) {
            const QPolygonF arrow = model_.isUnfolded(index.row()) ? QPolygonF({{-4, -2}, {0, 2}, {4, -2}})
                                                                   : QPolygonF({{-2, -4}, {2, 0}, {-2, 4}});
            painter->setPen(QPen(painter->pen().color(), 1.5));
            painter->drawPolyline(arrow.translated(name.rect.left() - indentPixels / 2.0 + 2, middle));
            if (group->locked)
                themedIcon("lock").paint(painter, QRect(name.rect.right() + 2, option.rect.center().y() - 6, 14, 14));
        }
        const app::Shape& first = editor_.shapes().at(model_.rows()[index.row()].shapes.first);
        painter->setPen(Qt::NoPen);
        painter->setBrush(group != nullptr && group->colour ? QColor(*group->colour)
                                                            : colourOfShape(first, muted.lightness() > 128));
        if (group == nullptr || group->colour) painter->drawEllipse(QPointF(option.rect.right() - 9, middle), 4, 4);
        painter->restore();
    }

protected:
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override {
        return QStyledItemDelegate::editorEvent(event, model, indented(option, index), index);
    }

private:
    const Editor& editor_;
    const ShapeListModel& model_;
};

/// Drops the whole selection as one edit, where Qt would move it row by row.
class RowView final : public QListView {
public:
    RowView(Editor& editor, ShapeListModel& model) : editor_(editor), model_(model) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (const int sideways = arrowOf(*event).x(); sideways != 0 && currentIndex().isValid())
            return model_.setUnfolded(currentIndex().row(), sideways > 0);
        event->key() == Qt::Key_Escape ? editor_.selection().select({}) : QListView::keyPressEvent(event);
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (!foldAt(event->pos())) QListView::mousePressEvent(event);
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override {
        if (!foldAt(event->pos())) QListView::mouseDoubleClickEvent(event);
    }

    void dropEvent(QDropEvent* event) override {
        const QModelIndex under = indexAt(event->position().toPoint());
        const bool below = event->position().y() > visualRect(under).center().y();
        const std::size_t next = under.isValid() ? under.row() + static_cast<int>(below) : model_.rows().size();
        try {
            editor_.reorderSelected(next < model_.rows().size() ? model_.rows()[next].shapes.first
                                                                : editor_.shapes().size());
        } catch (const app::InputError& error) {
            Q_EMIT model_.refused(sentenceOf(error));
        }
        stopAutoScroll();
        setState(NoState);
        viewport()->update();
    }

private:
    /// Returns whether the point is on a group's arrow.
    bool foldAt(const QPoint& point) {
        const int row = indexAt(point).row();
        if (row < 0 || model_.groupAt(row) == nullptr ||
            point.x() > indentPixels * static_cast<int>(model_.rows()[row].shapes.depth + 1) + 2)
            return false;
        model_.setUnfolded(row, !model_.isUnfolded(row));
        return true;
    }

    Editor& editor_;
    ShapeListModel& model_;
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

ShapeList::ShapeList(Editor& editor, ShapeActions& actions)
    : editor_(editor), model_(new ShapeListModel(editor, this)), list_(new RowView(editor, *model_)) {
    list_->setObjectName("shapes");
    list_->setAccessibleName(tr("Shapes"));
    // A rearrangement resets the model, which must not look like the user's deselecting, nor lose the place.
    const auto scrolled = std::make_shared<int>();
    connect(model_, &ShapeListModel::modelAboutToBeReset, this, [this, scrolled] {
        syncing_ = true;
        *scrolled = list_->verticalScrollBar()->value();
    });
    list_->setModel(model_);
    connect(model_, &ShapeListModel::modelReset, this, [this, scrolled] {
        list_->doItemsLayout();
        list_->verticalScrollBar()->setValue(*scrolled);
        syncing_ = false;
        showSelection();
    });
    list_->setItemDelegate(new RowDelegate(editor, *model_));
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
    connect(&editor.selection(), &Selection::changed, this, [this] {
        if (!syncing_) model_->revealSelection();
        showSelection();
    });
    connect(model_, &ShapeListModel::refused, &actions, &ShapeActions::done);
    connect(&editor, &Editor::sceneChanged, list_->viewport(), qOverload<>(&QWidget::update));
    connect(&actions, &ShapeActions::renameWanted, this, [this] {
        parentWidget()->show();
        list_->edit(model_->index(list_->selectionModel()->selection().constFirst().top()));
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
        for (int row = range.top(); row <= range.bottom(); ++row) {
            const app::GroupRun& run = model_->rows()[row].shapes;
            for (std::size_t shape = run.first; shape < run.end; ++shape) rows.push_back(shape);
        }
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    editor_.selection().select(std::move(rows));
}

void ShapeList::showSelection() {
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    // As runs of rows, since Qt's selections are slow by the row.
    const app::Indices& selected = editor_.selection().shapes();
    app::Indices rows;
    auto next = selected.begin();
    for (std::size_t row = 0; row < model_->rows().size() && next != selected.end(); ++row) {
        // A whole group is its own row, without those of its members.
        const app::GroupRun& run = model_->rows()[row].shapes;
        const auto count = static_cast<std::ptrdiff_t>(run.end - run.first);
        if (*next != run.first || selected.end() - next < count || next[count - 1] != run.end - 1) continue;
        rows.push_back(row);
        next += count;
    }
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
