#include "ui/document/editor.h"

#include <algorithm>
#include <utility>

#include <QSignalBlocker>

#include "app/scene/scene_model.h"
#include "app/scene/transforms.h"
#include "app/shapes/names.h"
#include "app/shapes/pick.h"
#include "gpu/projector.h"

namespace phantomscope::ui {

Editor::Editor() {
    for (Document* each : {&own_, &lesson_}) {
        histories_.addStack(&each->history());
        connect(each, &Document::aboutToChange, this, &Editor::beforeChange);
        connect(each, &Document::changed, this, &Editor::afterChange);
    }
    histories_.setActiveStack(&own_.history());
    gantry_.follow(scene().scanner, {});
    connect(&selection_, &Selection::changed, this, &Editor::followSelection);
    connect(&selection_, &Selection::isolatingChanged, this, &Editor::sceneChanged);
    connect(&gantry_, &Gantry::moved, this, [this] {
        modelInView_.reset();
        phantomInView_.reset();
        if (hasMotion_) Q_EMIT shapesMoved();
    });
}

const std::shared_ptr<const gpu::Model>& Editor::model() const {
    const app::Indices none;
    const app::Indices& isolated = selection_.isIsolated() ? selection_.shapes() : none;
    if (modelShows_ == isolated) return model_;
    modelShows_ = isolated;
    const app::Phantom& phantom = scene().phantom;
    gpu::Model model = isolated.empty()
                           ? app::modelOf(scene())
                           : app::modelOf({{}, phantom.overlap, app::shapesAt(shapes(), isolated), phantom.materials},
                                          scene().exposure, scene().scanner.trajectory.viewCount());
    model_ = gpu::revised(model_, std::move(model));
    modelInView_.reset();
    return model_;
}

const std::shared_ptr<const gpu::Model>& Editor::modelInView() const {
    if (model()->motions.empty()) return model_;
    if (!modelInView_) modelInView_ = std::make_shared<const gpu::Model>(gpu::inView(*model_, gantry_.position().view));
    return modelInView_;
}

const app::Phantom& Editor::phantomInView() const {
    if (!hasMotion_) return scene().phantom;
    if (!phantomInView_) {
        app::Shapes& moved = phantomInView_.emplace(scene().phantom).shapes;
        moved = app::shapesInView(std::move(moved), scene().scanner.trajectory, gantry_.position().view);
    }
    return *phantomInView_;
}

void Editor::open(app::Scene scene, const QString& path) {
    closeLessonScene();
    Place start{app::indicesFrom(0, scene.phantom.shapes.empty() ? 0 : 1),
                app::positionOfView(scene.scanner.trajectory, 0)};
    showAnother([&] { own_.reset(std::move(scene), path); }, std::move(start));
}

void Editor::showLessonScene(app::Scene scene) {
    document().dropDraft();
    const Place before =
        placeBeforeLesson_.value_or(Place{selection_.shapes(), gantry_.wanted(), crosshair_.pointMm()});
    const auto replace = [&] {
        lesson_.reset(std::move(scene), {});
        placeBeforeLesson_ = before;
    };
    showAnother(replace, {{}, app::positionOfView(scene.scanner.trajectory, 0)});
    histories_.setActiveStack(&lesson_.history());
    Q_EMIT documentSwitched();
}

void Editor::closeLessonScene() {
    if (!showsLesson()) return;
    lesson_.dropDraft();
    const Place before = *placeBeforeLesson_;
    showAnother([&] { placeBeforeLesson_.reset(); }, before);
    crosshair_.moveTo(before.crosshairMm);
    histories_.setActiveStack(&own_.history());
    Q_EMIT documentSwitched();
}

void Editor::showAnother(const std::function<void()>& replace, Place place) {
    crosshair_.moveTo({});
    beforeChange(true);
    replace();
    gantry_.follow(scene().scanner, place.position);
    afterChange({true, std::move(place.selection)});
    Q_EMIT sceneReplaced();
}

void Editor::editSelected(const std::function<void(app::Shape&)>& change, const QString& undoText, Gesture gesture) {
    app::Shapes changed = app::shapesAt(shapes(), selection_.shapes());
    std::ranges::for_each(changed, change);
    document().editShapes(app::ShapeEdit::replacing(selection_.shapes(), std::move(changed)), undoText, gesture);
}

void Editor::renameSelected(const std::string& name) {
    app::Namer namer(shapes(), selection_.shapes());
    const bool isOne = selection_.shapes().size() == 1;
    editSelected([&](app::Shape& shape) { shape.name = isOne ? name : namer.numbered(name); }, tr("Change Name"));
}

void Editor::reorderSelected(std::size_t row) {
    document().editShapes(app::reordering(shapes(), selection_.shapes(), row), tr("Reorder"));
}

void Editor::setShowsHu(std::optional<bool> on) {
    showsHu_ = on;
    Q_EMIT sceneChanged();
}

void Editor::beforeChange(bool rearranges) {
    if (!document().hasDraft()) selectionBeforeDraft_ = selection_.shapes();
    carrierMm_.reset();
    if (const auto first = selection_.first(); first && app::holds(shapes()[*first], crosshair_.pointMm()))
        carrierMm_ = app::vectorOf(shapes()[*first].centerMm);
    if (rearranges) Q_EMIT shapesAboutToBeRearranged();
}

void Editor::afterChange(const Change& change) {
    app::Indices selected =
        change.dropsDraft ? selectionBeforeDraft_ : change.editedShapes.value_or(selection_.shapes());
    std::erase_if(selected, [&](std::size_t shape) { return shape >= shapes().size(); });
    const bool reselects = change.rearranges || selected != selection_.shapes();
    {
        // The list of shapes must be rebuilt before it hears of the selection.
        const QSignalBlocker quiet(selection_);
        selection_.select(std::move(selected));
    }
    modelShows_.reset();
    hasMotion_ = app::hasMotion(shapes());
    phantomInView_.reset();
    gantry_.follow(scene().scanner, gantry_.wanted());
    if (change.rearranges) Q_EMIT shapesRearranged();

    if (reselects) {
        changing_ = true;
        Q_EMIT selection_.changed();
        changing_ = false;
    } else if (carrierMm_) {
        // Moving it as a shape is moved rounds both in the same way.
        const gpu::Vec3& pointMm = crosshair_.pointMm();
        app::Shape point{.centerMm = {pointMm.x, pointMm.y, pointMm.z}};
        app::move(point, app::vectorOf(shapes()[*selection_.first()].centerMm) - *carrierMm_);
        crosshair_.moveTo(app::vectorOf(point.centerMm));
    }
    Q_EMIT sceneChanged();
}

void Editor::followSelection() {
    const auto holdsCrosshair = [&](std::size_t shape) { return app::holds(shapes()[shape], crosshair_.pointMm()); };
    if (selection_.first() && std::ranges::none_of(selection_.shapes(), holdsCrosshair))
        crosshair_.moveTo(app::vectorOf(shapes()[*selection_.first()].centerMm));
    if (selection_.isIsolating() && !changing_) Q_EMIT sceneChanged();
}

}  // namespace phantomscope::ui
