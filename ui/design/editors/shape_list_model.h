#pragma once

#include <QAbstractListModel>

#include "ui/document/editor.h"

namespace phantomscope::ui {

/// The document's shapes as rows. Renaming and ticking a row are undoable edits.
class ShapeListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// The density, or with a spectrum the CT number.
    static constexpr int valueRole = Qt::UserRole;
    /// Empty for water in a scene where materials have no effect.
    static constexpr int materialRole = Qt::UserRole + 1;

    ShapeListModel(Editor& editor, QObject* parent);

    int rowCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    QMimeData* mimeData(const QModelIndexList& indexes) const override;

private:
    Editor& editor_;
};

}  // namespace phantomscope::ui
