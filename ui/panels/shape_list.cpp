#include "ui/panels/shape_list.h"

#include <QGuiApplication>
#include <QPainter>
#include <QRegularExpression>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QVBoxLayout>
#include <unordered_set>

#include "app/errors.h"
#include "ui/panels/field_form.h"
#include "ui/panels/shape_list_model.h"
#include "ui/widgets/common.h"
#include "ui/widgets/text_field.h"
#include "ui/widgets/theme.h"

namespace phantomscope::ui {
namespace {

/// Adds the density at the right of a row, and dims a shape that is off.
class RowDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {1, option.fontMetrics.height() + 7};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QString density = formatNumber(index.data(ShapeListModel::densityRole).toDouble(), 4);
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

}  // namespace

ShapeList::ShapeList(Document& document)
    : document_(document), list_(new QListView), menu_(new QMenu(tr("&Shape"), this)) {
    list_->setObjectName("shapes");
    list_->setAccessibleName(tr("Shapes"));
    list_->setModel(new ShapeListModel(document, this));
    list_->setItemDelegate(new RowDelegate(this));
    list_->setUniformItemSizes(true);
    list_->setDragDropMode(QAbstractItemView::InternalMove);
    list_->setEditTriggers(QAbstractItemView::DoubleClicked);
    list_->setContextMenuPolicy(Qt::CustomContextMenu);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 0, 10, 6);
    column->addWidget(new FieldForm(document, app::Section::Phantom));
    column->addWidget(list_);
    column->addLayout(makeActions());

    connect(list_, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& point) { menu_->popup(list_->viewport()->mapToGlobal(point)); });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const QModelIndexList rows = list_->selectionModel()->selectedIndexes();
        document_.select(rows.empty() ? std::nullopt : std::optional<std::size_t>(rows.front().row()));
    });
    connect(&document, &Document::selectionChanged, this, &ShapeList::showSelection);
}

QLayout* ShapeList::makeActions() {
    const auto& shapes = document_.scene().phantom.shapes;
    auto* types = new QMenu(tr("&Add"), this);
    QAction* add = menu_->addMenu(types);
    add->setIcon(themedIcon("add"));
    for (std::size_t index = 0; index < app::findField(app::Section::Shape, "type")->names.size(); ++index) {
        const auto type = static_cast<app::ShapeType>(index);
        const QString title = toQt(app::titleOf(type));
        types->addAction(tr("Add %1").arg(title), this, [this, &shapes, type, title] {
            TextField::commitFocused();
            insert(shapes.size(), {.name = unusedName(title), .type = type, .density = 0.5, .halfAxesMm = {20, 20, 20}},
                   tr("Add Shape"));
        });
    }
    types->actions().constFirst()->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_N, Qt::Key_Insert});
    QAction* duplicate = addForSelection(makeAction(this, tr("D&uplicate"), {Qt::CTRL | Qt::Key_D}, "duplicate"),
                                         [this, &shapes](std::size_t index) {
                                             app::Shape copy = shapes[index];
                                             copy.name = unusedName(toQt(copy.name));
                                             insert(index + 1, copy, tr("Duplicate Shape"));
                                         });
    QAction* remove = addForSelection(makeAction(this, tr("&Delete"), {Qt::Key_Delete}, "delete"),
                                      [this](std::size_t index) { document_.removeShape(index); });
    menu_->addSeparator();
    addForSelection(makeAction(this, tr("&Rename"), {Qt::Key_F2}), [this](std::size_t /*index*/) {
        parentWidget()->show();
        list_->edit(list_->currentIndex());
    });
    addForSelection(
        makeAction(this, tr("&Switch On or Off"), {Qt::CTRL | Qt::Key_H}), [this, &shapes](std::size_t index) {
            document_.setField(*app::findField(app::Section::Shape, "enabled"), index, !shapes[index].enabled);
        });
    menu_->addSeparator();
    QAction* up = addForSelection(
        makeAction(this, tr("Move U&p"), {Qt::ALT | Qt::Key_Up}, "up"),
        [this](std::size_t index) { document_.moveShape(index, index - 1); },
        [](std::size_t index) { return index > 0; });
    QAction* down = addForSelection(
        makeAction(this, tr("Move Dow&n"), {Qt::ALT | Qt::Key_Down}, "down"),
        [this](std::size_t index) { document_.moveShape(index, index + 1); },
        [&shapes](std::size_t index) { return index + 1 < shapes.size(); });

    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    for (QAction* action : {add, duplicate, remove}) row->addWidget(makeToolButton(action));
    row->addStretch();
    for (QAction* action : {up, down}) row->addWidget(makeToolButton(action));
    return row;
}

QAction* ShapeList::addForSelection(QAction* action, const std::function<void(std::size_t)>& act,
                                    const std::function<bool(std::size_t)>& allowed) {
    menu_->addAction(action);
    connect(action, &QAction::triggered, this, [this, act] {
        TextField::commitFocused();
        act(*document_.selected());
    });
    connect(&document_, &Document::selectionChanged, action, [this, action, allowed] {
        action->setEnabled(document_.selected() && (!allowed || allowed(*document_.selected())));
    });
    return action;
}

void ShapeList::insert(std::size_t index, app::Shape shape, const QString& undoText) {
    try {
        document_.insertShape(index, std::move(shape), undoText);
    } catch (const app::InputError& error) {
        showMessage(this, QMessageBox::Warning, tr("The shape was not added."), sentenceOf(error));
    }
}

std::string ShapeList::unusedName(const QString& stem) const {
    std::unordered_set<std::string_view> used;
    for (const app::Shape& shape : document_.scene().phantom.shapes) used.insert(shape.name);
    const std::string base = QString(stem).remove(QRegularExpression(" \\d+$")).toStdString();
    for (int number = used.contains(base) ? 2 : 1;; ++number) {
        std::string name = base + " " + std::to_string(number);
        if (!used.contains(name)) return name;
    }
}

void ShapeList::showSelection() {
    if (const auto shape = document_.selected()) {
        list_->setCurrentIndex(list_->model()->index(static_cast<int>(*shape), 0));
    } else {
        list_->clearSelection();
    }
}

QWidget* makeShapeProperties(Document& document) {
    auto* panel = new QWidget;
    auto* form = new FieldForm(document, app::Section::Shape);
    QLabel* reason = makeMutedLabel();
    reason->setWordWrap(true);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(10, 0, 10, 10);
    column->addWidget(form);
    column->addWidget(reason);
    column->addStretch();
    QObject::connect(&document, &Document::selectionChanged, panel, [&document, form, reason] {
        reason->setText(document.scene().phantom.shapes.empty() ? ShapeList::tr("Add a shape with the + button above.")
                                                                : ShapeList::tr("Select a shape in the list above."));
        reason->setVisible(!document.selected());
        form->setVisible(document.selected().has_value());
    });
    return panel;
}

}  // namespace phantomscope::ui
