#include "ui/document/document.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "app/base/errors.h"
#include "app/measure/inserts.h"
#include "ui/document/edit_commands.h"

namespace phantomscope::ui {

QString Document::title() const {
    return path_.isEmpty() ? toQt(scene_.phantom.name) : QFileInfo(path_).fileName();
}

QString Document::fileStem() const {
    if (!path_.isEmpty()) return QFileInfo(path_).completeBaseName().remove('#');
    const QStringList words = title().left(60).toLower().split(
        QRegularExpression("\\W", QRegularExpression::UseUnicodePropertiesOption), Qt::SkipEmptyParts);
    return words.empty() ? "phantom" : words.join('-');
}

void Document::reset(app::Scene scene, const QString& path) {
    draftInverse_.reset();
    history_.clear();
    path_ = path;
    scene_ = std::move(scene);
    Q_EMIT fileStateChanged();
}

void Document::markSaved(const QString& path) {
    path_ = path;
    history_.setClean();
    Q_EMIT fileStateChanged();
}

void Document::checkField(const app::Field& field, const app::FieldValue& value) const {
    app::checkValue(field, value, field.label);
    if (app::isOfShape(field.section)) return;
    app::Scene trial = scene_.withoutShapes();
    field.set(trial, 0, value);
    app::checkTogether(trial);
}

void Document::setField(const app::Field& field, std::size_t shape, const app::FieldValue& value, Gesture gesture) {
    if (value == field.get(scene_, shape)) return;
    checkField(field, value);
    if (!app::isOfShape(field.section)) {
        history_.push(new FieldEdit(*this, field, value, gesture));
        return;
    }
    app::Scene one{.phantom = {.shapes = {shapes().at(shape)}}};
    field.set(one, 0, value);
    editShapes(app::ShapeEdit::replacing({shape}, one.phantom.shapes), tr("Change %1").arg(toQt(field.label)), gesture);
}

void Document::editShapes(app::ShapeEdit edit, const QString& undoText, Gesture gesture) {
    if (edit.isIdleOn(shapes())) return;
    edit.check(shapes());
    edit.checkMaterials(scene_.phantom);
    history_.push(new ShapesEdit(*this, std::move(edit), undoText, gesture, false));
}

void Document::setMeasurements(app::Measurements measurements, const QString& undoText, Gesture gesture) {
    if (measurements.size() > app::maxMeasurements)
        throw app::InputError("a scene may hold {} measurements", app::maxMeasurements);
    if (measurements != scene_.measurements)
        history_.push(new MeasurementsEdit(*this, std::move(measurements), undoText, gesture));
}

void Document::tryField(const app::Field& field, std::size_t shape, const app::FieldValue& value) {
    checkField(field, value);
    Q_EMIT aboutToChange(false);
    field.set(scene_, shape, value);
    Q_EMIT changed({});
}

void Document::replaceScene(app::Scene scene, const QString& undoText) {
    if (scene != scene_) history_.push(new SceneSwap(*this, std::move(scene), undoText));
}

void Document::draft(app::ShapeEdit edit) {
    // A drag replaces the same shapes again and again, and must not flicker back between its steps.
    if (draftInverse_ && !(edit.keepsPlaces() && draftInverse_->keepsPlaces())) dropDraft();
    edit.check(shapes());
    const bool rearranges = !edit.keepsPlaces();
    Q_EMIT aboutToChange(rearranges);
    if (draftInverse_) apply(*draftInverse_);
    draftInverse_ = std::move(edit);
    Q_EMIT changed({rearranges, apply(*draftInverse_)});
}

void Document::keepDraft(const QString& undoText) {
    std::optional<app::ShapeEdit> inverse = std::exchange(draftInverse_, std::nullopt);
    if (inverse && !inverse->isIdleOn(shapes()))
        history_.push(new ShapesEdit(*this, std::move(*inverse), undoText, 0, true));
}

void Document::dropDraft() {
    if (!draftInverse_) return;
    const bool rearranges = !draftInverse_->keepsPlaces();
    Q_EMIT aboutToChange(rearranges);
    apply(*draftInverse_);
    draftInverse_.reset();
    Q_EMIT changed({.rearranges = rearranges, .dropsDraft = true});
}

app::Indices Document::apply(app::ShapeEdit& edit) {
    app::Indices edited = edit.inserted;
    app::RegionTies ties = app::tiesOf(scene_);
    edit.applyTo(scene_.phantom.shapes);
    app::followTies(scene_, std::move(ties));
    if (edited.empty() && !edit.inserted.empty() && !shapes().empty())
        edited = {std::min(edit.inserted.front(), shapes().size() - 1)};
    return edited;
}

}  // namespace phantomscope::ui
