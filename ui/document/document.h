#pragma once

#include <QObject>
#include <QString>
#include <QUndoStack>
#include <optional>

#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"

namespace phantomscope::ui {

/// Edits that share a gesture, such as the steps of one drag, make one undo step. 0 merges with nothing.
using Gesture = quint64;

/// The open scene with its undo history, and where the user stands in it. The selection and the angle are not
/// part of the scene: they are neither saved nor undone.
class Document : public QObject {
    Q_OBJECT

public:
    const app::Scene& scene() const { return scene_; }
    QUndoStack& history() { return history_; }
    bool isModified() const { return !history_.isClean(); }
    /// Empty until the scene has a file.
    const QString& path() const { return path_; }
    /// The file's name, or else the phantom's.
    QString title() const;
    /// A start for the names of files made from this scene.
    QString fileStem() const;

    /// Starts anew, at the scan's first view.
    void reset(app::Scene scene, const QString& path);
    void markSaved(const QString& path);

    // An edit that would make the scene invalid throws InputError and changes nothing.
    void checkField(const app::Field& field, const app::FieldValue& value) const;
    void setField(const app::Field& field, std::size_t shape, const app::FieldValue& value, Gesture gesture = 0);
    void insertShape(std::size_t index, app::Shape shape, const QString& undoText);
    void removeShape(std::size_t index);
    /// `to` is the shape's index afterwards.
    void moveShape(std::size_t from, std::size_t to);

    std::optional<std::size_t> selected() const { return selected_; }
    void select(std::optional<std::size_t> shape);

    const app::ScanPosition& position() const { return position_; }
    /// Throws InputError for an angle outside a helix, and for a list of views.
    void setAngle(double angleDeg);
    /// Goes to a view of the scan. A list has only whole ones.
    void setView(double view);

Q_SIGNALS:
    /// These two surround any change to the number or order of the shapes.
    void shapesAboutToBeRearranged();
    void shapesRearranged();
    void sceneChanged();
    void sceneReplaced();
    void selectionChanged();
    void angleChanged();
    void fileStateChanged();

private:
    class FieldEdit;
    class Rearrangement;
    /// Changes the list, and returns the shape to select.
    using ShapeListChange = std::function<std::optional<std::size_t>(std::vector<app::Shape>&)>;

    void moveTo(const app::ScanPosition& position);
    void applyField(const app::Field& field, std::size_t shape, const app::FieldValue& value);
    void applyToShapes(const ShapeListChange& change);

    app::Scene scene_;
    QString path_;
    QUndoStack history_;
    std::optional<std::size_t> selected_;
    app::ScanPosition position_;
    app::ScanPosition wanted_;  ///< The position returns to this once the scan reaches it again.
};

}  // namespace phantomscope::ui
