#include "ui/design/editors/shape_list_model.h"

#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ShapeListModel::ShapeListModel(Document& document, QObject* parent) : QAbstractListModel(parent), document_(document) {
    connect(&document, &Document::shapesAboutToBeRearranged, this, &ShapeListModel::beginResetModel);
    connect(&document, &Document::shapesRearranged, this, &ShapeListModel::endResetModel);
}

int ShapeListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(document_.scene().phantom.shapes.size());
}

QVariant ShapeListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const app::Shape& shape = document_.scene().phantom.shapes.at(index.row());
    switch (role) {
        case Qt::DisplayRole:
            return toQt(shape.name).trimmed().isEmpty() ? tr("(no name)") : toQt(shape.name).simplified();
        case Qt::EditRole:
            return toQt(shape.name);
        case Qt::CheckStateRole:
            return shape.enabled ? Qt::Checked : Qt::Unchecked;
        case densityRole:
            return shape.density;
        default:
            return {};
    }
}

bool ShapeListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::EditRole) {
        document_.setField(app::fieldOf(&app::Shape::name), index.row(), value.toString().toStdString());
    } else if (role == Qt::CheckStateRole) {
        document_.setField(app::fieldOf(&app::Shape::enabled), index.row(), value.toInt() == Qt::Checked);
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
