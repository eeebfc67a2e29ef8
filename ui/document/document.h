#pragma once

#include <QObject>
#include <QString>
#include <QUndoGroup>
#include <QUndoStack>
#include <memory>
#include <optional>

#include "app/scene/fields.h"
#include "app/scene/scan_geometry.h"
#include "app/scene/shape_edit.h"
#include "ui/widgets/gesture.h"

namespace phantomscope::ui {

/// The open scene with its undo history, and where the user stands in it. The selection, the crosshair and the angle
/// are not part of the scene: they are neither saved nor undone.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    const app::Scene& scene() const { return scene_; }
    const app::Shapes& shapes() const { return scene_.phantom.shapes; }
    QUndoStack& history() { return guest_ ? guestHistory_ : history_; }
    /// Follows whichever history is in use.
    QUndoGroup& histories() { return histories_; }
    /// This and the path are about the user's own scene, even while a guest is shown.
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

    /// Shows a lesson's scene, with a history of its own. The user's own scene waits aside, just as it is.
    void showGuest(app::Scene scene);
    void dismissGuest();
    bool hasGuest() const { return guest_.has_value(); }
    const app::Scene& ownScene() const { return guest_ ? guest_->ownScene : scene_; }

    // An edit that would make the scene invalid throws InputError and changes nothing.
    // An edit of shapes, or its undoing, selects the shapes that it changes.
    void checkField(const app::Field& field, const app::FieldValue& value) const;
    void setField(const app::Field& field, std::size_t shape, const app::FieldValue& value, Gesture gesture = 0);
    void editShapes(app::ShapeEdit edit, const QString& undoText, Gesture gesture = 0);
    void editSelected(const std::function<void(app::Shape&)>& change, const QString& undoText, Gesture gesture = 0);
    /// Gathers the selected shapes before the one at `row`, or at the end.
    void reorderSelected(std::size_t row);
    void replaceScene(app::Scene scene, const QString& undoText);

    /// Shows an edit outside the history, in place of the last draft. Nothing else may be edited or undone until the
    /// draft is kept, as one step, or dropped without a trace.
    void draft(app::ShapeEdit edit);
    void keepDraft(const QString& undoText);
    void dropDraft();
    bool hasDraft() const { return draft_.has_value(); }

    const app::Indices& selection() const { return selection_; }
    /// The first of the selection.
    std::optional<std::size_t> selected() const;
    bool isSelected(std::size_t shape) const { return std::ranges::binary_search(selection_, shape); }
    void select(app::Indices shapes);

    /// While this is on and something is selected, the panes show nothing else.
    void setIsolating(bool on);
    bool showsOnlySelection() const { return isolating_ && !selection_.empty(); }
    bool isShown(std::size_t shape) const { return !showsOnlySelection() || isSelected(shape); }
    /// The shapes that the panes show. The pointer changes only when they do.
    const std::shared_ptr<const gpu::Model>& model() const;

    /// Where the slices meet. It goes to a newly selected shape, and then moves with it.
    const gpu::Vec3& crosshairMm() const { return crosshairMm_; }
    void setCrosshair(const gpu::Vec3& pointMm);
    void setCrosshair(int axis, double placeMm);

    /// A ray for the 3D view and the slices to draw, from one end to the other.
    using Segment = std::array<gpu::Vec3, 2>;
    const std::optional<Segment>& markedRay() const { return markedRay_; }
    void markRay(const std::optional<Segment>& ray);

    const app::ScanPosition& position() const { return position_; }
    gpu::Pose pose() const { return app::poseOf(scene_.scanner, position_); }
    /// Throws InputError for an angle outside a helix, and for a list of views.
    void setAngle(double angleDeg);
    /// Goes to a view of the scan. A list has only whole ones.
    void setView(double view);

Q_SIGNALS:
    /// These two surround any change to the number or order of the shapes.
    void shapesAboutToBeRearranged();
    void shapesRearranged();
    /// The scene changed, or the part of it that is shown.
    void sceneChanged();
    void sceneReplaced();
    void selectionChanged();
    void crosshairChanged();
    void angleChanged();
    void fileStateChanged();
    void guestChanged();
    void markedRayChanged();

private:
    class FieldEdit;
    class ShapesEdit;
    class SceneSwap;

    struct Draft {
        app::ShapeEdit inverse;
        app::Indices selectionBefore;
    };

    /// What comes back when the guest leaves.
    struct Visit {
        app::Scene ownScene;
        app::Indices selection;
        app::ScanPosition position;
        gpu::Vec3 crosshairMm;
    };

    /// Outside any history.
    void show(app::Scene scene, app::Indices selection, const app::ScanPosition& position);
    void moveTo(const app::ScanPosition& position);
    /// Applies the edit, which becomes its inverse, and selects. It tells nobody.
    void apply(app::ShapeEdit& edit);
    void revertDraft();
    /// Does `act`, which changes the scene or the selection, and tells everybody.
    void change(bool rearranges, const std::function<void()>& act);
    void bringCrosshairToSelection();

    app::Scene scene_;
    QString path_;
    QUndoGroup histories_;
    QUndoStack history_;
    QUndoStack guestHistory_;
    std::optional<Visit> guest_;
    std::optional<Segment> markedRay_;
    std::optional<Draft> draft_;
    app::Indices selection_;
    bool isolating_ = false;
    mutable std::shared_ptr<const gpu::Model> model_;
    mutable bool modelIsStale_ = true;
    gpu::Vec3 crosshairMm_{};
    app::ScanPosition position_;
    app::ScanPosition wanted_;  ///< The position returns to this once the scan reaches it again.
};

}  // namespace phantomscope::ui
