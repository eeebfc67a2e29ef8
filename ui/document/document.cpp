#include "ui/document/document.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <utility>

#include "app/errors.h"
#include "ui/widgets/common.h"

namespace phantomscope::ui {
namespace {

using Shapes = std::vector<app::Shape>;
using Selection = std::optional<std::size_t>;

Shapes::iterator at(Shapes& shapes, std::size_t index) {
    return shapes.begin() + static_cast<std::ptrdiff_t>(index);
}

auto inserting(std::size_t index, app::Shape shape) {
    return [index, shape = std::move(shape)](Shapes& shapes) -> Selection {
        shapes.insert(at(shapes, index), shape);
        return index;
    };
}

auto removing(std::size_t index) {
    return [index](Shapes& shapes) -> Selection {
        shapes.erase(at(shapes, index));
        return shapes.empty() ? Selection() : std::min(index, shapes.size() - 1);
    };
}

auto moving(std::size_t from, std::size_t to) {
    return [from, to](Shapes& shapes) {
        const auto insert = inserting(to, shapes[from]);
        removing(from)(shapes);
        return insert(shapes);
    };
}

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

class Document::FieldEdit final : public QUndoCommand {
public:
    FieldEdit(Document& document, const app::Field& field, std::size_t shape, app::FieldValue value, Gesture gesture)
        : QUndoCommand(tr("Change %1").arg(toQt(field.label))),
          document_(document),
          field_(field),
          shape_(shape),
          before_(field.get(document.scene_, shape)),
          after_(std::move(value)),
          gesture_(gesture) {}

    void redo() override { document_.applyField(field_, shape_, after_); }
    void undo() override { document_.applyField(field_, shape_, before_); }
    int id() const override { return gesture_ == 0 ? -1 : 1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const FieldEdit&>(*command);
        if (next.gesture_ != gesture_ || &next.field_ != &field_ || next.shape_ != shape_) return false;
        after_ = next.after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    Document& document_;
    const app::Field& field_;
    std::size_t shape_;
    app::FieldValue before_;
    app::FieldValue after_;
    Gesture gesture_;
};

class Document::Rearrangement final : public QUndoCommand {
public:
    Rearrangement(Document& document, const QString& text, ShapeListChange forward, ShapeListChange back)
        : QUndoCommand(text), document_(document), forward_(std::move(forward)), back_(std::move(back)) {}

    void redo() override { document_.applyToShapes(forward_); }
    void undo() override { document_.applyToShapes(back_); }

private:
    Document& document_;
    ShapeListChange forward_;
    ShapeListChange back_;
};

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
    history_.clear();
    path_ = path;
    applyToShapes([&](Shapes& shapes) {
        scene_ = std::move(scene);
        position_ = app::positionOfView(scene_.scanner.trajectory, 0);
        wanted_ = position_;
        return shapes.empty() ? Selection() : 0;
    });
    Q_EMIT sceneReplaced();
    Q_EMIT fileStateChanged();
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
    history_.push(new FieldEdit(*this, field, shape, value, gesture));
}

void Document::insertShape(std::size_t index, app::Shape shape, const QString& undoText) {
    if (scene_.phantom.shapes.size() >= app::maxShapes) {
        throw app::InputError("the phantom already has {} shapes, which is the limit", app::maxShapes);
    }
    history_.push(new Rearrangement(*this, undoText, inserting(index, std::move(shape)), removing(index)));
}

void Document::removeShape(std::size_t index) {
    history_.push(
        new Rearrangement(*this, tr("Delete Shape"), removing(index), inserting(index, scene_.phantom.shapes[index])));
}

void Document::moveShape(std::size_t from, std::size_t to) {
    if (from != to) history_.push(new Rearrangement(*this, tr("Move Shape"), moving(from, to), moving(to, from)));
}

void Document::select(std::optional<std::size_t> shape) {
    if (std::exchange(selected_, shape) != shape) Q_EMIT selectionChanged();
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

void Document::applyField(const app::Field& field, std::size_t shape, const app::FieldValue& value) {
    field.set(scene_, shape, value);
    position_ = nearestPosition(scene_.scanner.trajectory, wanted_);
    if (field.section == app::Section::Shape) select(shape);
    Q_EMIT sceneChanged();
}

void Document::applyToShapes(const ShapeListChange& change) {
    Q_EMIT shapesAboutToBeRearranged();
    selected_ = change(scene_.phantom.shapes);
    Q_EMIT shapesRearranged();
    Q_EMIT selectionChanged();
    Q_EMIT sceneChanged();
}

}  // namespace phantomscope::ui
