#include "ui/design/editors/shape_list_model.h"

#include "app/base/errors.h"
#include "app/shapes/matter.h"
#include "ui/widgets/widget_factory.h"
#include "ui/widgets/window_words.h"

namespace phantomscope::ui {

ShapeListModel::ShapeListModel(Editor& editor, QObject* parent) : QAbstractListModel(parent), editor_(editor) {
    connect(&editor, &Editor::shapesAboutToBeRearranged, this, &ShapeListModel::beginResetModel);
    connect(&editor, &Editor::shapesRearranged, this, [this] {
        rows_ = wantedRows();
        endResetModel();
    });
    connect(&editor, &Editor::sceneChanged, this, &ShapeListModel::refresh);
}

std::vector<ShapeListModel::Row> ShapeListModel::wantedRows() const {
    const app::Shapes& shapes = editor_.shapes();
    std::vector<Row> rows;
    std::vector<std::size_t> openEnds;
    for (std::size_t shape = 0; shape < shapes.size();) {
        while (!openEnds.empty() && openEnds.back() <= shape) openEnds.pop_back();
        const std::size_t depth = openEnds.size();
        const bool isGroup = depth < shapes[shape].groups.size();
        const Row& row = rows.emplace_back(
            Row{isGroup ? app::runAround(shapes, shape, depth) : app::GroupRun{shape, shape + 1, depth}, isGroup});
        if (isGroup && unfolded_.contains(shapes[shape].groups[depth].name)) {
            openEnds.push_back(row.shapes.end);
        } else {
            shape = row.shapes.end;
        }
    }
    return rows;
}

void ShapeListModel::refresh() {
    std::vector<Row> rows = wantedRows();
    if (rows == rows_) return;
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

const app::Group* ShapeListModel::groupAt(int row) const {
    const auto& [run, isGroup] = rows_.at(row);
    const std::vector<app::Group>& groups = editor_.shapes().at(run.first).groups;
    return isGroup && run.depth < groups.size() ? &groups[run.depth] : nullptr;
}

bool ShapeListModel::isUnfolded(int row) const {
    return groupAt(row) != nullptr && unfolded_.contains(groupAt(row)->name);
}

void ShapeListModel::setUnfolded(int row, bool unfolded) {
    const app::Group* group = groupAt(row);
    if (group == nullptr) return;
    const app::GroupRun run = rows_[row].shapes;
    unfolded ? void(unfolded_.insert(group->name)) : void(unfolded_.erase(group->name));
    // A selection that it hides becomes the whole group.
    const app::Indices& selected = editor_.selection().shapes();
    if (!unfolded && std::ranges::lower_bound(selected, run.first) != std::ranges::lower_bound(selected, run.end))
        editor_.selection().select(run.indices());
    refresh();
}

void ShapeListModel::revealSelection() {
    const app::Shapes& shapes = editor_.shapes();
    const app::Indices& selected = editor_.selection().shapes();
    for (std::size_t depth = 0; depth < app::maxGroupDepth; ++depth) {
        for (auto shape = selected.begin(); shape != selected.end();) {
            if (shapes[*shape].groups.size() <= depth) {
                ++shape;
                continue;
            }
            const app::GroupRun run = app::runAround(shapes, *shape, depth);
            const auto end = std::ranges::lower_bound(selected, run.end);
            if (static_cast<std::size_t>(end - shape) < run.end - run.first)
                unfolded_.insert(shapes[*shape].groups[depth].name);
            shape = end;
        }
    }
    refresh();
}

int ShapeListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant ShapeListModel::dataOfGroup(int row, int role) const {
    const app::GroupRun& run = rows_[row].shapes;
    const std::span members = std::span(editor_.shapes()).subspan(run.first, run.end - run.first);
    if (role == Qt::DisplayRole) return toQt(groupAt(row)->name).simplified();
    if (role == Qt::EditRole) return toQt(groupAt(row)->name);
    if (role == valueRole) return members.size() == 1 ? tr("1 shape") : tr("%L1 shapes").arg(members.size());
    if (role != Qt::CheckStateRole) return {};
    const auto on = std::ranges::count_if(members, &app::Shape::enabled);
    return on == 0 ? Qt::Unchecked : on == std::ssize(members) ? Qt::Checked : Qt::PartiallyChecked;
}

QVariant ShapeListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    if (groupAt(index.row()) != nullptr) return dataOfGroup(index.row(), role);
    const std::size_t place = rows_[index.row()].shapes.first;
    const app::Shape& shape = editor_.shapes().at(place);
    // Where densities add, each CT number asks all the earlier shapes.
    const bool showsHu = editor_.showsHu() &&
                         (editor_.scene().phantom.overlap == app::Overlap::Replace || editor_.shapes().size() <= 5000);
    switch (role) {
        case Qt::DisplayRole:
            return toQt(shape.name).trimmed().isEmpty() ? tr("(no name)") : toQt(shape.name).simplified();
        case Qt::EditRole:
            return toQt(shape.name);
        case Qt::CheckStateRole:
            return shape.enabled ? Qt::Checked : Qt::Unchecked;
        case valueRole:
            return showsHu ? formatHu(app::huOfShape(editor_.scene(), place)) : formatNumber(shape.density, 4);
        case materialRole:
            return showsHu || shape.material != app::Shape().material ? toQt(shape.material).left(80).simplified()
                                                                      : QString();
        default:
            return {};
    }
}

bool ShapeListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const app::GroupRun run = rows_.at(index.row()).shapes;
    const app::Group* group = groupAt(index.row());
    try {
        if (role == Qt::CheckStateRole) {
            app::Shapes members = app::shapesAt(editor_.shapes(), run.indices());
            const bool on = value.toInt() == Qt::Checked;
            for (app::Shape& shape : members) shape.enabled = on;
            editor_.document().editShapes(app::ShapeEdit::replacing(run.indices(), std::move(members)),
                                          on ? tr("Switch On") : tr("Switch Off"));
        } else if (role == Qt::EditRole && group != nullptr) {
            app::Group renamed = *group;
            renamed.name = value.toString().toStdString();
            if (isUnfolded(index.row())) unfolded_.insert(renamed.name);
            editor_.document().editShapes(app::changingGroup(editor_.shapes(), run, renamed), tr("Rename the Group"));
        } else if (role == Qt::EditRole && value != index.data(role)) {
            if (!editor_.selection().contains(run.first)) editor_.selection().select({run.first});
            editor_.renameSelected(value.toString().toStdString());
        }
    } catch (const app::InputError& error) {
        Q_EMIT refused(sentenceOf(error));
    }
    return role == Qt::EditRole || role == Qt::CheckStateRole;
}

Qt::ItemFlags ShapeListModel::flags(const QModelIndex& index) const {
    if (!index.isValid()) return Qt::ItemIsDropEnabled;
    return QAbstractListModel::flags(index) | Qt::ItemIsEditable | Qt::ItemIsUserCheckable | Qt::ItemIsDragEnabled;
}

QMimeData* ShapeListModel::mimeData(const QModelIndexList& /*indexes*/) const {
    // The drop takes the rows from the selection, so a great many cost nothing here.
    return QAbstractListModel::mimeData({index(0)});
}

}  // namespace phantomscope::ui
