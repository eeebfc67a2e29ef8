#pragma once

#include <functional>
#include <optional>

#include <QObject>
#include <QString>
#include <QUndoStack>

#include "app/scene/fields.h"
#include "app/scene/shape_edit.h"
#include "ui/widgets/gesture.h"

namespace phantomscope::ui {

/// What one step did to a document.
struct Change {
    bool rearranges = false;  ///< The number or the order of the shapes may differ.
    /// The shapes that an edit of shapes put in. If it only removed some, this is the shape that took their place.
    std::optional<app::Indices> editedShapes;
    bool dropsDraft = false;
};

/// A scene and its undo history. An edit that would make the scene invalid throws InputError and changes nothing.
class Document : public QObject {
    Q_OBJECT

public:
    const app::Scene& scene() const { return scene_; }
    const app::Shapes& shapes() const { return scene_.phantom.shapes; }
    QUndoStack& history() { return history_; }
    const QUndoStack& history() const { return history_; }
    bool isModified() const { return !history_.isClean(); }

    /// Empty until the scene has a file.
    const QString& path() const { return path_; }
    /// The file's name, or else the phantom's.
    QString title() const;
    /// A start for the names of files that are made from this scene.
    QString fileStem() const;

    /// Replaces the scene, and clears the history.
    void reset(app::Scene scene, const QString& path);
    void markSaved(const QString& path);

    void checkField(const app::Field& field, const app::FieldValue& value) const;
    void setField(const app::Field& field, std::size_t shape, const app::FieldValue& value, Gesture gesture = 0);
    /// Sets it outside the history. The caller must put the old value back before anything else is edited.
    void tryField(const app::Field& field, std::size_t shape, const app::FieldValue& value);
    void editShapes(app::ShapeEdit edit, const QString& undoText, Gesture gesture = 0);
    void setMeasurements(app::Measurements measurements, const QString& undoText, Gesture gesture = 0);
    void replaceScene(app::Scene scene, const QString& undoText);

    /// Shows an edit outside the history, in place of the last draft. Nothing else may be edited or undone until the
    /// draft is kept, as one step, or dropped without a trace.
    void draft(app::ShapeEdit edit);
    void keepDraft(const QString& undoText);
    void dropDraft();
    bool hasDraft() const { return draftInverse_.has_value(); }

Q_SIGNALS:
    /// These two surround every change to the scene, except that of `reset`.
    void aboutToChange(bool rearranges);
    void changed(const phantomscope::ui::Change& change);
    void fileStateChanged();

private:
    class FieldEdit;
    class ShapesEdit;
    class MeasurementsEdit;
    class SceneSwap;

    /// Applies the edit, which thereby becomes its own inverse. Returns the value for `Change::editedShapes`.
    app::Indices apply(app::ShapeEdit& edit);

    app::Scene scene_;
    QString path_;
    std::optional<app::ShapeEdit> draftInverse_;
    QUndoStack history_;
};

}  // namespace phantomscope::ui
