// The document's undo commands. Each swaps what it holds with the scene's, so undoing and redoing are the same step.
#pragma once

#include <utility>

#include "ui/document/document.h"
#include "ui/widgets/widget_factory.h"

namespace phantomscope::ui {

/// An edit of a field that belongs to no shape.
class Document::FieldEdit final : public QUndoCommand {
public:
    FieldEdit(Document& document, const app::Field& field, app::FieldValue value, Gesture gesture)
        : QUndoCommand(tr("Change %1").arg(toQt(field.label))),
          document_(document),
          field_(field),
          other_(std::move(value)),
          gesture_(gesture) {}

    void undo() override { redo(); }
    void redo() override {
        app::Scene& scene = document_.scene_;
        Q_EMIT document_.aboutToChange(false);
        field_.set(scene, 0, std::exchange(other_, field_.get(scene, 0)));
        Q_EMIT document_.changed({});
    }

    int id() const override { return gesture_ == 0 ? -1 : 1; }
    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const FieldEdit&>(*command);
        if (next.gesture_ != gesture_ || &next.field_ != &field_) return false;
        setObsolete(other_ == field_.get(document_.scene_, 0));
        return true;
    }

private:
    Document& document_;
    const app::Field& field_;
    app::FieldValue other_;
    Gesture gesture_;
};

class Document::ShapesEdit final : public QUndoCommand {
public:
    /// With `applied`, the edit is the inverse of one that the scene already shows.
    ShapesEdit(Document& document, app::ShapeEdit edit, const QString& text, Gesture gesture, bool applied)
        : QUndoCommand(text), document_(document), edit_(std::move(edit)), gesture_(gesture), applied_(applied) {}

    void undo() override { redo(); }
    void redo() override {
        if (std::exchange(applied_, false)) return;
        const bool rearranges = !edit_.keepsPlaces();
        Q_EMIT document_.aboutToChange(rearranges);
        Q_EMIT document_.changed({rearranges, document_.apply(edit_)});
    }

    int id() const override { return gesture_ == 0 || !edit_.keepsPlaces() ? -1 : 2; }
    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const ShapesEdit&>(*command);
        if (next.gesture_ != gesture_ || next.edit_.inserted != edit_.inserted) return false;
        setObsolete(edit_.isIdleOn(document_.shapes()));
        return true;
    }

private:
    Document& document_;
    app::ShapeEdit edit_;
    Gesture gesture_;
    bool applied_;
};

class Document::MeasurementsEdit final : public QUndoCommand {
public:
    MeasurementsEdit(Document& document, app::Measurements measurements, const QString& text, Gesture gesture)
        : QUndoCommand(text), document_(document), other_(std::move(measurements)), gesture_(gesture) {}

    void undo() override { redo(); }
    void redo() override {
        Q_EMIT document_.aboutToChange(false);
        std::swap(document_.scene_.measurements, other_);
        Q_EMIT document_.changed({});
    }

    int id() const override { return gesture_ == 0 ? -1 : 3; }
    bool mergeWith(const QUndoCommand* command) override {
        if (static_cast<const MeasurementsEdit&>(*command).gesture_ != gesture_) return false;
        setObsolete(other_ == document_.scene_.measurements);
        return true;
    }

private:
    Document& document_;
    app::Measurements other_;
    Gesture gesture_;
};

class Document::SceneSwap final : public QUndoCommand {
public:
    SceneSwap(Document& document, app::Scene scene, const QString& text)
        : QUndoCommand(text), document_(document), other_(std::move(scene)) {}

    void undo() override { redo(); }
    void redo() override {
        Q_EMIT document_.aboutToChange(true);
        std::swap(document_.scene_, other_);
        Q_EMIT document_.changed({.rearranges = true});
    }

private:
    Document& document_;
    app::Scene other_;
};

}  // namespace phantomscope::ui
