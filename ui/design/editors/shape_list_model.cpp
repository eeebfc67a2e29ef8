#include "ui/design/editors/shape_list_model.h"

#include "app/shapes/matter.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

ShapeListModel::ShapeListModel(Editor& editor, QObject* parent) : QAbstractListModel(parent), editor_(editor) {
    connect(&editor, &Editor::shapesAboutToBeRearranged, this, &ShapeListModel::beginResetModel);
    connect(&editor, &Editor::shapesRearranged, this, &ShapeListModel::endResetModel);
}

int ShapeListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(editor_.scene().phantom.shapes.size());
}

QVariant ShapeListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const app::Shape& shape = editor_.scene().phantom.shapes.at(index.row());
    // Where densities add, each CT number asks all the earlier shapes.
    const bool showsHu = editor_.scene().exposure.hasSpectrum() &&
                         (editor_.scene().phantom.overlap == app::Overlap::Replace || editor_.shapes().size() <= 5000);
    switch (role) {
        case Qt::DisplayRole:
            return toQt(shape.name).trimmed().isEmpty() ? tr("(no name)") : toQt(shape.name).simplified();
        case Qt::EditRole:
            return toQt(shape.name);
        case Qt::CheckStateRole:
            return shape.enabled ? Qt::Checked : Qt::Unchecked;
        case valueRole:
            return showsHu ? formatHu(app::huOfShape(editor_.scene(), index.row())) : formatNumber(shape.density, 4);
        case materialRole:
            return showsHu || shape.material != app::Shape().material ? toQt(shape.material).left(80).simplified()
                                                                      : QString();
        default:
            return {};
    }
}

bool ShapeListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::EditRole) {
        editor_.document().setField(app::fieldOf(&app::Shape::name), index.row(), value.toString().toStdString());
    } else if (role == Qt::CheckStateRole) {
        editor_.document().setField(app::fieldOf(&app::Shape::enabled), index.row(), value.toInt() == Qt::Checked);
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
