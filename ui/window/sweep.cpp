#include "ui/window/sweep.h"

namespace phantomscope::ui {
namespace {

void moveGantry(Editor& editor, double place) {
    const app::Trajectory& trajectory = editor.scene().scanner.trajectory;
    trajectory.isList() ? editor.gantry().setView(std::clamp(std::floor(place), 0.0, trajectory.viewCount() - 1.0))
                        : editor.gantry().setAngle(place);
}

}  // namespace

double SweepPlan::valueAt(int frame) const {
    return std::lerp(from, to, static_cast<double>(frame) / (kind == Kind::Angle ? frames : frames - 1));
}

std::pair<double, double> usualEndsOf(const SweepPlan& plan, const WindowState& state) {
    const app::Scene& scene = state.editor.scene();
    const app::Trajectory& trajectory = scene.scanner.trajectory;
    const SliceChoices& choices = state.reconstruction.choices();
    switch (plan.kind) {
        case SweepPlan::Kind::Angle:
            if (trajectory.isList()) return {0, trajectory.viewCount()};
            return {trajectory.startDeg, trajectory.startDeg + (trajectory.arcDeg != 0 ? trajectory.arcDeg : 360)};
        case SweepPlan::Kind::Views:
            return {1, trajectory.viewCount()};
        case SweepPlan::Kind::Iterations:
            return {1, choices.iterations.value_or(app::usualIterations(choices.method))};
        case SweepPlan::Kind::Field:
            break;
    }
    const app::Field& field = *plan.field.field;
    const double now = plan.field.numberIn(scene);
    return {now, std::clamp(now != 0 ? 2 * now : 20 * field.step, field.range.least, field.range.most)};
}

Sweep::Sweep(WindowState& state, const SweepPlan& plan)
    : state_(state),
      plan_(plan),
      position_(state.editor.gantry().position()),
      choices_(state.reconstruction.choices()),
      crosshairMm_(state.editor.crosshair().pointMm()) {
    if (plan.kind == SweepPlan::Kind::Field) value_ = plan.field.field->get(state.editor.scene(), plan.field.shape);
}

Sweep::~Sweep() {
    Editor& editor = state_.editor;
    if (value_) editor.document().tryField(*plan_.field.field, plan_.field.shape, *value_);
    moveGantry(editor, editor.scene().scanner.trajectory.isList() ? position_.view : position_.angleDeg);
    editor.crosshair().moveTo(crosshairMm_);
    state_.reconstruction.choose(choices_);
}

void Sweep::goTo(int frame) {
    const double value = plan_.valueAt(frame);
    Editor& editor = state_.editor;
    SliceChoices choices = choices_;
    if (plan_.kind == SweepPlan::Kind::Angle) {
        moveGantry(editor, value);
    } else if (plan_.kind == SweepPlan::Kind::Views) {
        choices.method = app::Method::Fbp;
        choices.viewByView = true;
        editor.gantry().setView(
            std::clamp(std::round(value) - 1, 0.0, editor.scene().scanner.trajectory.viewCount() - 1.0));
    } else if (plan_.kind == SweepPlan::Kind::Iterations) {
        if (choices.method != app::Method::Tv) choices.method = app::Method::Sart;
        choices.iterations = static_cast<int>(std::clamp<double>(std::round(value), 1, app::mostIterations));
    } else if (value_) {
        const app::Field& field = *plan_.field.field;
        const double number = field.kind == app::FieldKind::Whole ? std::round(value) : value;
        editor.document().tryField(field, plan_.field.shape, plan_.field.valueWith(editor.scene(), number));
    }
    state_.reconstruction.choose(choices);
}

}  // namespace phantomscope::ui
