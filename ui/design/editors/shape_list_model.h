#pragma once

#include "ui/document/editor.h"

#include <QAbstractListModel>
#include <set>

namespace phantomscope::ui {

/// The document's shapes and groups as the rows of a tree. Renaming and ticking a row are undoable edits. Which groups
/// are unfolded is not part of the scene.
class ShapeListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// The density, with a spectrum the CT number, or a group's count.
    static constexpr int valueRole = Qt::UserRole;
    /// Empty for water in a scene where materials have no effect.
    static constexpr int materialRole = Qt::UserRole + 1;

    struct Row {
        app::GroupRun shapes;  ///< Its depth is the row's indent.
        bool isGroup;

        bool operator==(const Row&) const = default;
    };

    ShapeListModel(Editor& editor, QObject* parent);

    const std::vector<Row>& rows() const { return rows_; }
    /// Null for a shape's row.
    const app::Group* groupAt(int row) const;
    bool isUnfolded(int row) const;
    void setUnfolded(int row, bool unfolded);
    /// Unfolds the groups of which only a part is selected.
    void revealSelection();

    int rowCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    QMimeData* mimeData(const QModelIndexList& indexes) const override;

Q_SIGNALS:
    void refused(const QString& message);

private:
    std::vector<Row> wantedRows() const;
    void refresh();
    QVariant dataOfGroup(int row, int role) const;

    Editor& editor_;
    std::set<std::string> unfolded_;
    std::vector<Row> rows_;
};

}  // namespace phantomscope::ui
