#include "ui/document/document.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "app/scene/transforms.h"
#include "app/shapes/pick.h"
#include "ui/document/edit_commands.h"

namespace phantomscope::ui {
namespace {

/// The position at that angle, or in a list at that view, or else at the nearer end of the scan.
app::ScanPosition nearestPosition(const app::Trajectory& trajectory, const app::ScanPosition& wanted) {
    if (trajectory.isList()) {
        return app::positionOfView(trajectory, std::clamp(std::round(wanted.view), 0.0, trajectory.viewCount() - 1.0));
    }
    const double angleDeg = wanted.angleDeg;
    const double view = app::viewAtAngle(trajectory, angleDeg);
    if (app::isHelix(trajectory) && (view < 0 || view >= trajectory.views)) {
        return app::positionOfView(trajectory, view < 0 ? 0 : trajectory.views - 1);
    }
    return app::positionAtAngle(trajectory, angleDeg);
}

}  // namespace

Document::Document() {
    for (QUndoStack* stack : {&history_, &guestHistory_}) histories_.addStack(stack);
    histories_.setActiveStack(&history_);
}

QString Document::title() const {
    return path_.isEmpty() || guest_ ? toQt(scene_.phantom.name) : QFileInfo(path_).fileName();
}

QString Document::fileStem() const {
    if (!path_.isEmpty() && !guest_) return QFileInfo(path_).completeBaseName().remove('#');
    const QStringList words = title().left(60).toLower().split(
        QRegularExpression("\\W", QRegularExpression::UseUnicodePropertiesOption), Qt::SkipEmptyParts);
    return words.empty() ? "phantom" : words.join('-');
}

void Document::reset(app::Scene scene, const QString& path) {
    dismissGuest();
    draft_.reset();
    history_.clear();
    path_ = path;
    const app::Indices first = app::indicesFrom(0, scene.phantom.shapes.empty() ? 0 : 1);
    const app::ScanPosition start = app::positionOfView(scene.scanner.trajectory, 0);
    show(std::move(scene), first, start);
    Q_EMIT fileStateChanged();
}

void Document::show(app::Scene scene, app::Indices selection, const app::ScanPosition& position) {
    setCrosshair({});
    change(true, [&] {
        scene_ = std::move(scene);
        wanted_ = position;
        selection_ = std::move(selection);
    });
    Q_EMIT sceneReplaced();
}

void Document::showGuest(app::Scene scene) {
    dropDraft();
    if (!guest_) guest_ = {scene_, selection_, wanted_, crosshairMm_};
    guestHistory_.clear();
    histories_.setActiveStack(&guestHistory_);
    const app::ScanPosition start = app::positionOfView(scene.scanner.trajectory, 0);
    show(std::move(scene), {}, start);
    Q_EMIT guestChanged();
}

void Document::dismissGuest() {
    if (!guest_) return;
    dropDraft();
    guestHistory_.clear();
    Visit visit = *std::exchange(guest_, std::nullopt);
    show(std::move(visit.ownScene), std::move(visit.selection), visit.position);
    setCrosshair(visit.crosshairMm);
    histories_.setActiveStack(&history_);
    Q_EMIT guestChanged();
}

void Document::markRay(const std::optional<Segment>& ray) {
    if (std::exchange(markedRay_, ray) != ray) Q_EMIT markedRayChanged();
}

void Document::markSaved(const QString& path) {
    path_ = path;
    history_.setClean();
    Q_EMIT fileStateChanged();
}

void Document::checkField(const app::Field& field, const app::FieldValue& value) const {
    app::checkValue(field, value, field.label);
    if (field.section == app::Section::Shape) return;
    app::Scene trial{.scanner = scene_.scanner};
    field.set(trial, 0, value);
    app::checkTogether(trial);
}

void Document::setField(const app::Field& field, std::size_t shape, const app::FieldValue& value, Gesture gesture) {
    if (value == field.get(scene_, shape)) return;
    checkField(field, value);
    if (field.section != app::Section::Shape) {
        history().push(new FieldEdit(*this, field, value, gesture));
        return;
    }
    app::Scene one{.phantom = {.shapes = {shapes().at(shape)}}};
    field.set(one, 0, value);
    editShapes(app::ShapeEdit::replacing({shape}, one.phantom.shapes), tr("Change %1").arg(toQt(field.label)), gesture);
}

void Document::editShapes(app::ShapeEdit edit, const QString& undoText, Gesture gesture) {
    if (edit.isIdleOn(shapes())) return;
    edit.check(shapes());
    history().push(new ShapesEdit(*this, std::move(edit), undoText, gesture, false));
}

void Document::editSelected(const std::function<void(app::Shape&)>& change, const QString& undoText, Gesture gesture) {
    app::Shapes changed = app::shapesAt(shapes(), selection_);
    std::ranges::for_each(changed, change);
    editShapes(app::ShapeEdit::replacing(selection_, std::move(changed)), undoText, gesture);
}

void Document::reorderSelected(std::size_t row) {
    const std::size_t first = row - (std::ranges::lower_bound(selection_, row) - selection_.begin());
    editShapes(app::ShapeEdit::inserting(first, app::shapesAt(shapes(), selection_), selection_), tr("Reorder"));
}

void Document::replaceScene(app::Scene scene, const QString& undoText) {
    if (scene != scene_) history().push(new SceneSwap(*this, std::move(scene), undoText));
}

void Document::draft(app::ShapeEdit edit) {
    // A drag replaces the same shapes again and again, and must not flicker back between its steps.
    if (draft_ && !(edit.keepsPlaces() && draft_->inverse.keepsPlaces())) dropDraft();
    edit.check(shapes());
    change(!edit.keepsPlaces(), [&] {
        revertDraft();
        draft_ = Draft{std::move(edit), selection_};
        apply(draft_->inverse);
    });
}

void Document::keepDraft(const QString& undoText) {
    std::optional<Draft> kept = std::exchange(draft_, std::nullopt);
    if (kept && !kept->inverse.isIdleOn(shapes())) {
        history().push(new ShapesEdit(*this, std::move(kept->inverse), undoText, 0, true));
    }
}

void Document::dropDraft() {
    if (draft_) change(!draft_->inverse.keepsPlaces(), [&] { revertDraft(); });
}

void Document::revertDraft() {
    if (!draft_) return;
    draft_->inverse.applyTo(scene_.phantom.shapes);
    selection_ = std::move(draft_->selectionBefore);
    draft_.reset();
}

void Document::apply(app::ShapeEdit& edit) {
    selection_ = edit.inserted;
    edit.applyTo(scene_.phantom.shapes);
    if (selection_.empty() && !shapes().empty()) selection_ = {std::min(edit.inserted.front(), shapes().size() - 1)};
}

void Document::change(bool rearranges, const std::function<void()>& act) {
    const app::Indices before = selection_;
    const bool rides = selected() && app::holds(shapes()[before.front()], crosshairMm_);
    const gpu::Vec3 fromMm = rides ? app::vectorOf(shapes()[before.front()].centerMm) : gpu::Vec3();

    if (rearranges) Q_EMIT shapesAboutToBeRearranged();
    act();
    modelIsStale_ = true;
    position_ = nearestPosition(scene_.scanner.trajectory, wanted_);
    if (rearranges) Q_EMIT shapesRearranged();

    const bool reselects = rearranges || selection_ != before;
    if (reselects) Q_EMIT selectionChanged();
    app::Shape rider{.centerMm = {crosshairMm_.x, crosshairMm_.y, crosshairMm_.z}};
    if (rides && !reselects) app::move(rider, app::vectorOf(shapes()[before.front()].centerMm) - fromMm);
    reselects ? bringCrosshairToSelection() : setCrosshair(app::vectorOf(rider.centerMm));
    Q_EMIT sceneChanged();
}

std::optional<std::size_t> Document::selected() const {
    return selection_.empty() ? std::nullopt : std::optional(selection_.front());
}

void Document::select(app::Indices shapes) {
    if (shapes == selection_) return;
    selection_ = std::move(shapes);
    modelIsStale_ = modelIsStale_ || isolating_;
    Q_EMIT selectionChanged();
    bringCrosshairToSelection();
    if (isolating_) Q_EMIT sceneChanged();
}

void Document::setIsolating(bool on) {
    change(false, [&] { isolating_ = on; });
}

const std::shared_ptr<const gpu::Model>& Document::model() const {
    if (!std::exchange(modelIsStale_, false)) return model_;
    gpu::Model model = showsOnlySelection()
                           ? app::modelOf(app::Phantom{{}, scene_.phantom.overlap, app::shapesAt(shapes(), selection_)})
                           : app::modelOf(scene_.phantom);
    if (!model_ || model != *model_) model_ = std::make_shared<const gpu::Model>(std::move(model));
    return model_;
}

void Document::setCrosshair(const gpu::Vec3& pointMm) {
    if (std::exchange(crosshairMm_, pointMm) != pointMm) Q_EMIT crosshairChanged();
}

void Document::setCrosshair(int axis, double placeMm) {
    gpu::Vec3 pointMm = crosshairMm_;
    pointMm[axis] = std::clamp(placeMm, -1e7, 1e7);
    setCrosshair(pointMm);
}

void Document::bringCrosshairToSelection() {
    const auto holdsCrosshair = [&](std::size_t shape) { return app::holds(shapes()[shape], crosshairMm_); };
    if (selected() && std::ranges::none_of(selection_, holdsCrosshair)) {
        setCrosshair(app::vectorOf(shapes()[selection_.front()].centerMm));
    }
}

void Document::setAngle(double angleDeg) {
    moveTo(app::positionAtAngle(scene_.scanner.trajectory, angleDeg));
}

void Document::setView(double view) {
    moveTo(app::positionOfView(scene_.scanner.trajectory, view));
}

void Document::moveTo(const app::ScanPosition& position) {
    wanted_ = position;
    if (std::exchange(position_, position) != position) Q_EMIT angleChanged();
}

}  // namespace phantomscope::ui
