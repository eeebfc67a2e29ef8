#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <QObject>
#include <QUndoGroup>

#include "app/scene/groups.h"
#include "ui/document/document.h"
#include "ui/document/gantry.h"
#include "ui/document/markers.h"
#include "ui/document/selection.h"

namespace phantomscope::ui {

/// What the panes show and edit: a document, and the user's selection, crosshair and gantry angle in it. The document
/// is the user's own, or during a lesson the lesson's, while the user's own waits unchanged.
///
/// The editor keeps those parts consistent. An edit of shapes selects them, the crosshair goes to a newly selected
/// shape and then moves with it, and the gantry stays within the scan. Signals go out once all of that holds.
class Editor : public QObject {
    Q_OBJECT

public:
    Editor();

    Document& document() { return showsLesson() ? lesson_ : own_; }
    const Document& document() const { return showsLesson() ? lesson_ : own_; }
    Document& ownDocument() { return own_; }
    const Document& ownDocument() const { return own_; }
    const app::Scene& scene() const { return document().scene(); }
    const app::Shapes& shapes() const { return document().shapes(); }
    /// Its active history is that of `document()`.
    QUndoGroup& histories() { return histories_; }

    Selection& selection() { return selection_; }
    const Selection& selection() const { return selection_; }
    Crosshair& crosshair() { return crosshair_; }
    const Crosshair& crosshair() const { return crosshair_; }
    Gantry& gantry() { return gantry_; }
    const Gantry& gantry() const { return gantry_; }
    MarkedRay& markedRay() { return markedRay_; }
    const MarkedRay& markedRay() const { return markedRay_; }

    /// The shapes that the panes show, at rest and with their motions. The pointer changes only when they do.
    const std::shared_ptr<const gpu::Model>& model() const;
    /// The same as they stand at the gantry's view.
    const std::shared_ptr<const gpu::Model>& modelInView() const;
    /// All the shapes as they stand there, to draw and to pick. An edit starts from `shapes`.
    const app::Phantom& phantomInView() const;
    const app::Shapes& shapesInView() const { return phantomInView().shapes; }

    /// Makes this the user's own scene, and shows it at the scan's first view.
    void open(app::Scene scene, const QString& path);
    void showLessonScene(app::Scene scene);
    /// Returns to the user's own scene, as they left it.
    void closeLessonScene();
    bool showsLesson() const { return placeBeforeLesson_.has_value(); }

    void editSelected(const std::function<void(app::Shape&)>& change, const QString& undoText, Gesture gesture = 0);
    /// The group that the selection is, if it is one.
    std::optional<app::GroupRun> selectedGroup() const { return app::runOf(shapes(), selection_.shapes()); }
    /// Several are numbered. Throws InputError.
    void renameSelected(const std::string& name);
    /// Gathers the selected shapes before the one at `row`, or at the end.
    void reorderSelected(std::size_t row);

    /// Whether densities are shown as CT numbers. Until the user chooses, they are with a spectrum.
    bool showsHu() const { return showsHu_.value_or(scene().exposure.hasSpectrum()); }
    void setShowsHu(std::optional<bool> on);
    std::optional<bool> choiceOfHu() const { return showsHu_; }

Q_SIGNALS:
    /// These two surround any change to the number or order of the shapes.
    void shapesAboutToBeRearranged();
    void shapesRearranged();
    /// The scene changed, or the part of it that is shown, or its unit.
    void sceneChanged();
    /// The gantry has moved, and some shapes with it.
    void shapesMoved();
    /// Another scene is shown, as opposed to an edit of the same one.
    void sceneReplaced();
    /// A lesson's scene has come or gone.
    void documentSwitched();

private:
    /// Where the user stands in a scene.
    struct Place {
        app::Indices selection;
        app::ScanPosition position;
        gpu::Vec3 crosshairMm{};
    };

    /// Calls `replace`, which puts another scene in `document()`, and goes to that place in it.
    void showAnother(const std::function<void()>& replace, Place place);
    void beforeChange(bool rearranges);
    void afterChange(const Change& change);
    void followSelection();

    QUndoGroup histories_;
    Document own_;
    Document lesson_;
    std::optional<Place> placeBeforeLesson_;
    Selection selection_;
    Crosshair crosshair_;
    Gantry gantry_;
    MarkedRay markedRay_;

    std::optional<bool> showsHu_;
    bool changing_ = false;
    app::Indices selectionBeforeDraft_;
    std::optional<gpu::Vec3>
        carrierMm_;  ///< During a change: the centre of the selected shape, if it holds the crosshair.
    mutable std::shared_ptr<const gpu::Model> model_;
    mutable std::optional<app::Indices> modelShows_;  ///< The isolated shapes, or none for all. Unset when it is stale.
    bool hasMotion_ = false;
    // These two are empty when they are stale.
    mutable std::shared_ptr<const gpu::Model> modelInView_;
    mutable std::optional<app::Phantom> phantomInView_;
};

}  // namespace phantomscope::ui
